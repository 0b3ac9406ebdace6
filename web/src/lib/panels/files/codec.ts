// Between a file's bytes and the editor's text, such that what was not edited comes back as it was.
import { diffArrays } from 'diff'

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252'

export interface Decoded {
  /** With no byte-order mark, and \n for every line end. */
  text: string
  encoding: Encoding
  mark: string
  /** The line ends as they were, in their order. */
  ends: string[]
}

const LINE_END = /\r\n?|\n/g
const MARK = '\uFEFF'
const DIFF_MS = 2000

/** Nothing, if the bytes are no text. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  const start = bytes.subarray(0, 2).join()
  const named = start === '255,254' ? 'utf-16le' : start === '254,255' ? 'utf-16be' : 'utf-8'
  // The last has a character of its own for every byte, so it damages nothing even where it is wrong.
  for (const encoding of [named, 'windows-1252'] as const) {
    const whole = strictly(encoding, bytes)
    if (whole === undefined) continue
    if (whole.includes('\0')) return undefined
    const mark = whole.startsWith(MARK) ? MARK : ''
    const text = whole.slice(mark.length).replace(LINE_END, '\n')
    return { text, encoding, mark, ends: whole.match(LINE_END) ?? [] }
  }
  return undefined
}

function strictly(encoding: Encoding, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    return undefined
  }
}

/** An empty file of the same form, which is small enough to keep with an edit. */
export function emptied({ encoding, mark, ends }: Decoded): Decoded {
  return { text: '', encoding, mark, ends: [commonest(ends)] }
}

/** An edited text, in the form of the file that it came from. Throws if that cannot hold it. */
export function encode(text: string, from: Decoded): Uint8Array<ArrayBuffer> {
  const whole = from.mark + withEnds(text, from)
  if (from.encoding === 'utf-8') return new TextEncoder().encode(whole)
  if (from.encoding === 'windows-1252') return singleBytes(whole)
  const units = new DataView(new ArrayBuffer(whole.length * 2))
  for (let at = 0; at < whole.length; at++)
    units.setUint16(at * 2, whole.charCodeAt(at), from.encoding === 'utf-16le')
  return new Uint8Array(units.buffer)
}

function singleBytes(text: string): Uint8Array<ArrayBuffer> {
  const all = new TextDecoder('windows-1252').decode(new Uint8Array(256).map((_, byte) => byte))
  return Uint8Array.from(Array.from(text), (character) => {
    if (all.includes(character)) return all.indexOf(character)
    const line = text.slice(0, text.indexOf(character)).split(LINE_END).length
    throw new Error(`This file is not UTF-8, and cannot hold the “${character}” on line ${line}.`)
  })
}

/** A line that stays or is changed keeps its end, and a new one gets the commonest. */
function withEnds(text: string, { text: before, ends }: Decoded): string {
  const usual = commonest(ends)
  if (ends.every((end) => end === usual)) return text.replaceAll('\n', usual)

  const lines = text.split('\n')
  const origins = originsOf(before.split('\n'), lines)
  let last = ''
  return lines
    .map((line, at) => {
      if (at === lines.length - 1) return line
      const end = ends[origins ? (origins[at] ?? -1) : at] ?? usual
      // Otherwise two ends would be read as one.
      last = last === '\r' && !line && end === '\n' ? '\r\n' : end
      return line + last
    })
    .join('')
}

function commonest(ends: string[]): string {
  const kinds = [...Map.groupBy(ends, (end) => end)].sort((a, b) => b[1].length - a[1].length)
  return kinds[0]?.[0] ?? '\n'
}

/** For each line, the position of the one that it was. Nothing, if too much has changed to tell. */
function originsOf(before: string[], after: string[]): (number | undefined)[] | undefined {
  let next = 0
  let replaced: number[] = []
  return diffArrays(before, after, { timeout: DIFF_MS })?.flatMap(({ added, removed, value }) => {
    if (added) return value.map(() => replaced.shift())
    const positions = value.map(() => next++)
    replaced = removed ? positions : []
    return removed ? [] : positions
  })
}

/** What is unusual about a file's form. */
export function formOf({ encoding, mark, ends }: Decoded): string[] {
  const kinds = new Set(ends)
  return [
    encoding === 'windows-1252' ? 'Not UTF-8: shown as Windows-1252' : '',
    mark && `${encoding.toUpperCase()} with BOM`,
    kinds.size > 1 ? 'Mixed line ends' : kinds.has('\r\n') ? 'CRLF' : kinds.has('\r') ? 'CR' : '',
  ].filter(Boolean)
}
