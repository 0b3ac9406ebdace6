const OPENING = '[STEERING steer-'
const HEAD = /^\[STEERING steer-[\w-]+:/
const UNFINISHED_HEAD = /^\[STEERING steer-[\w-]*$/
const MAX_MARKER_CHARS = 2000

/**
 * After a steer, the model adds `[STEERING steer-<id>: …]` to its answer. This takes such markers
 * out of a stream, however it is cut into chunks, and holds text only while it could still be one.
 */
export class MarkerFilter {
  private held = ''

  /** Returns the text that can be shown now. */
  push(chunk: string): string {
    return this.scan(this.held + chunk, false)
  }

  /** At the end of a message. What never became a marker is ordinary text. */
  flush(): string {
    return this.scan(this.held, true)
  }

  private scan(text: string, isLast: boolean): string {
    let shown = ''
    let from = 0
    this.held = ''
    for (let at = text.indexOf('['); at >= 0; at = text.indexOf('[', Math.max(from, at + 1))) {
      const length = markerLength(text.slice(at, at + MAX_MARKER_CHARS))
      if (length === 'undecided' && !isLast) {
        this.held = text.slice(at)
        return shown + text.slice(from, at)
      }
      if (typeof length !== 'number') continue
      shown += text.slice(from, at)
      from = at + length
    }
    return shown + text.slice(from)
  }
}

function markerLength(text: string): number | 'none' | 'undecided' {
  const unfinished = text.length < MAX_MARKER_CHARS ? 'undecided' : 'none'
  if (OPENING.startsWith(text) || UNFINISHED_HEAD.test(text)) return unfinished
  if (!HEAD.test(text)) return 'none'
  let depth = 0
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '[') depth++
    if (text[at] === ']' && --depth === 0) return at + 1
  }
  return unfinished
}
