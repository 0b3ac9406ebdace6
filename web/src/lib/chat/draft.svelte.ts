import { Action } from '../action.svelte.ts'
import { api } from '../api.ts'

const PREFIX = 'draft:'

interface Stored {
  text: string
  /** A message that was sent and is not known to have arrived. */
  attempt?: { text: string; key: string }
}

/** What is being written to one chat. It is kept until the gateway is known to have it. */
export class Draft {
  readonly sending = new Action()
  private stored = $state.raw<Stored>({ text: '' })
  private readonly sentKeys = new Set<string>()

  constructor(private readonly chat: string) {
    withStorage((storage) => {
      const json = storage.getItem(PREFIX + chat)
      if (json) this.stored = JSON.parse(json) as Stored
    })
  }

  get text(): string {
    return this.stored.text
  }

  set text(text: string) {
    this.store({ ...this.stored, text })
  }

  send(): Promise<void> {
    return this.sending.run(async () => {
      const { text, attempt } = this.stored
      // The same words go under the same key, which the gateway takes only once.
      const key = attempt?.text === text ? attempt.key : newKey()
      this.store({ text, attempt: { text, key } })
      this.sentKeys.add(key)
      try {
        await api.send(this.chat, text, key)
        this.arrived(key)
      } catch (error) {
        // The journal may have shown the message although the answer was lost.
        if (this.stored.attempt) throw error
      }
    })
  }

  sendAside(command: string): Promise<unknown> {
    const key = newKey()
    this.sentKeys.add(key)
    return api.send(this.chat, command, key)
  }

  /** Takes a message that the gateway has out of the draft, and leaves what was typed after it. */
  arrived(key: string): void {
    const { text, attempt } = this.stored
    if (attempt?.key !== key) return
    this.store({ text: text.startsWith(attempt.text) ? text.slice(attempt.text.length) : text })
    this.sending.error = ''
  }

  sentHere(key: string): boolean {
    return this.sentKeys.has(key)
  }

  private store(stored: Stored): void {
    this.stored = stored
    withStorage((storage) => {
      if (stored.text) storage.setItem(PREFIX + this.chat, JSON.stringify(stored))
      else storage.removeItem(PREFIX + this.chat)
    })
  }
}

export function forgetDrafts(): void {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key)
  })
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage)
  } catch {
    // Full or forbidden. The draft then lasts as long as the page.
  }
}

/** `crypto.randomUUID` is missing where the page is served over plain HTTP. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-')
}
