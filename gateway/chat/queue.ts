import { Refusal } from '../errors.ts'
import type { Database } from '../store/database.ts'
import type { Chats } from './chats.ts'
import { POSTERN, type Author, type PromptState } from './events.ts'
import type { Journal } from './journal.ts'

const MAX_WAITING = 100

export interface NewPrompt {
  author: Author
  /** As people see it. */
  text: string
  /** As the agent reads it, where that differs. */
  forAgent?: string
  place?: string
  key?: string
  grants?: string
}

export interface Prompt {
  chat: string
  id: number
  text: string
  author: Author
  grants: string | null
}

/** The prompts that an agent has not read yet. Each change is stored together with its event. */
export class Queue {
  constructor(
    private readonly db: Database,
    private readonly journal: Journal,
    private readonly chats: Chats,
  ) {}

  add(chat: string, { author, text, forAgent, place, key, grants }: NewPrompt): void {
    if (this.size(chat) >= MAX_WAITING) {
      const message = `${MAX_WAITING} messages are waiting already. Send this one later, or /stop.`
      throw new Refusal('too_many', message)
    }
    this.db.transaction(() => {
      const id = this.journal.write(chat, author, { type: 'prompt', text, place, key })
      this.insert({ chat, id, author, text: forAgent ?? text, grants: grants ?? null })
      if (this.chats.get(chat).title === null) this.chats.setTitle(chat, text)
      else this.chats.touch(chat)
    })
  }

  /** Returns a prompt that the agent turned out not to have read. */
  putBack(prompt: Prompt): void {
    this.db.transaction(() => {
      this.insert(prompt)
      this.mark(prompt, 'queued')
    })
  }

  waiting(chat: string): Prompt[] {
    const sql = 'SELECT * FROM queue WHERE chat = ? ORDER BY id'
    return this.db
      .all<Omit<Prompt, 'author'> & { author: string }>(sql, chat)
      .map((row) => ({ ...row, author: JSON.parse(row.author) as Author }))
  }

  size(chat: string): number {
    const sql = 'SELECT count(*) AS size FROM queue WHERE chat = ?'
    return this.db.one<{ size: number }>(sql, chat).size
  }

  chatsWaiting(): string[] {
    return this.db.all<{ chat: string }>('SELECT DISTINCT chat FROM queue').map((row) => row.chat)
  }

  /** A prompt leaves the queue once it has started, joined a turn or been withdrawn. */
  mark({ chat, id }: Prompt, state: PromptState, by: Author = POSTERN): void {
    this.db.transaction(() => {
      if (state !== 'queued' && state !== 'steering') {
        this.db.run('DELETE FROM queue WHERE chat = ? AND id = ?', chat, id)
      }
      this.journal.write(chat, by, { type: 'prompt_state', prompt: id, state })
      this.chats.touch(chat)
    })
  }

  private insert({ chat, id, text, author, grants }: Prompt): void {
    const who = JSON.stringify({ id: author.id, name: author.name })
    this.db.run('INSERT INTO queue VALUES (?, ?, ?, ?, ?)', chat, id, text, who, grants)
  }
}
