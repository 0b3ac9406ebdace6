import { api } from '../api.ts'
import { messageOf } from '../request.ts'
import type { Draft } from './draft.svelte.ts'

export interface Suggestion {
  /** What takes the place of the word that is being typed. */
  word: string
  /** What may follow it. */
  usage?: string
  about?: string
}

/** What could finish the word at the caret: a command at the very start, or a file after an @. */
export class Suggestions {
  caret = $state(0)
  chosen = $state(0)
  error = $state('')
  /** The word for which the menu was closed. */
  private dismissed = $state('')
  private paths = $state.raw<string[]>([])
  private latest = 0

  readonly word = $derived.by(() => {
    const before = this.draft.text.slice(Math.max(0, this.caret - 200), this.caret)
    const command = before.length === this.caret ? /^\/[\w:-]*$/.exec(before) : null
    return (command ?? /(?<=^|[\s(])@[^\s@"]*$/.exec(before))?.[0] ?? ''
  })

  readonly all = $derived.by((): Suggestion[] => {
    const { word } = this
    if (!word || word === this.dismissed) return []
    if (word.startsWith('@')) return this.paths.map((path) => ({ word: mentionOf(path) }))
    const typed = word.slice(1).toLowerCase()
    const at = (each: Suggestion): number => each.word.toLowerCase().indexOf(typed)
    return this.commands()
      .filter((each) => at(each) >= 0)
      .sort((a, b) => at(a) - at(b) || Number(b.word === word) - Number(a.word === word))
  })

  constructor(
    private readonly chat: string,
    private readonly draft: Draft,
    private readonly commands: () => Suggestion[],
  ) {}

  /** Call it whenever the word has changed. */
  async look(word: string): Promise<void> {
    const request = ++this.latest
    this.chosen = 0
    this.error = ''
    if (!word) this.dismissed = ''
    if (!word.startsWith('@')) return void (this.paths = [])
    try {
      const { paths } = await api.paths(this.chat, word.slice(1))
      if (request === this.latest) this.paths = paths
    } catch (error) {
      if (request === this.latest) this.error = messageOf(error)
    }
  }

  /** Returns whether the key was the menu's. */
  press(key: string): boolean {
    const { all, chosen } = this
    const current = all[chosen]
    // A command that is typed out is sent by its Enter.
    if (!current || (key === 'Enter' && current.word.toLowerCase() === this.word.toLowerCase()))
      return false
    if (key === 'ArrowDown') this.chosen = (chosen + 1) % all.length
    else if (key === 'ArrowUp') this.chosen = (chosen + all.length - 1) % all.length
    else if (key === 'Escape') this.dismissed = this.word
    else if (key === 'Enter' || key === 'Tab') this.take(current)
    else return false
    return true
  }

  take({ word }: Suggestion): void {
    const { text } = this.draft
    const before = `${text.slice(0, this.caret - this.word.length)}${word} `
    this.draft.text = before + text.slice(this.caret).replace(/^\S* ?/, '')
    this.caret = before.length
  }
}

function mentionOf(path: string): string {
  return /[\s"]/.test(path) ? `@${JSON.stringify(path)}` : `@${path}`
}
