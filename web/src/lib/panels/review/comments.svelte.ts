import type { Line } from '../../changes/hunks.ts'
import { realName } from '../../gateway.ts'
import { keep, kept } from '../../kept.ts'
import type { ChangedFile } from './api.ts'

const QUOTE_CHARS = 300

/** A line of one version of a file. A comment never moves to another, where it might not fit. */
export interface Spot {
  path: string
  version: string
  line: number
  removed: boolean
  quote: string
}

export interface Comment extends Spot {
  text: string
  /** Whose changes it was written on, if not the whole chat's. */
  turn?: string
}

export function spotOf({ path, before, after }: ChangedFile, line: Line): Spot {
  const removed = line.sign === '-'
  const [version, number = 0] = removed ? [before, line.before] : [after, line.after]
  return { path, version, line: number, removed, quote: line.text.slice(0, QUOTE_CHARS) }
}

export function keyOf({ path, version, line, removed }: Spot): string {
  return `${version}:${removed ? '-' : '+'}${line}:${path}`
}

export function placeOf({ path, line, removed }: Spot): string {
  return `${path}, ${removed ? 'removed ' : ''}line ${line}`
}

/** A chat's comments that have not been sent. Each is kept by itself, so that two tabs lose none. */
export class Comments {
  private byKey = $state.raw(new Map<string, Comment>())
  /** The one that has just been opened, and takes the focus. */
  opened?: string
  private readonly start: string

  readonly all = $derived(
    [...this.byKey.values()].sort(
      (one, other) => one.path.localeCompare(other.path) || one.line - other.line,
    ),
  )
  readonly written = $derived(this.all.filter(({ text }) => text.trim()))

  constructor(chat: string) {
    this.start = `comment:${chat}:`
    this.read()
  }

  read(): void {
    this.byKey = new Map(kept<Comment>(this.start).map(([, each]) => [keyOf(each), each]))
  }

  at(spot: Spot): Comment | undefined {
    return this.byKey.get(keyOf(spot))
  }

  open(spot: Spot, turn: string): void {
    if (this.at(spot)?.text === '') return this.remove(spot)
    this.opened = keyOf(spot)
    if (!this.at(spot)) this.set({ ...spot, text: '', turn })
  }

  set(comment: Comment): void {
    keep(this.start + keyOf(comment), comment.text ? comment : undefined)
    this.byKey = new Map(this.byKey).set(keyOf(comment), comment)
  }

  remove(spot: Spot): void {
    keep(this.start + keyOf(spot))
    this.byKey = new Map([...this.byKey].filter(([key]) => key !== keyOf(spot)))
  }

  clear(): void {
    for (const comment of this.byKey.values()) this.remove(comment)
  }

  asPrompt(): string {
    const each = this.written.map((comment) => {
      const when = comment.turn ? ` (in the diff of turn ${comment.turn})` : ''
      return `${realName(placeOf(comment))}${when}:\n> ${comment.quote}\n\n${comment.text.trim()}`
    })
    return ['Please address these comments on your changes.', ...each].join('\n\n')
  }
}
