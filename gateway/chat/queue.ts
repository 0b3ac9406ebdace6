import { Refusal } from '../errors.ts'
import type { PromptFile } from '../files/contract.ts'
import type { Database } from '../store/database.ts'
import { oneLine } from '../text.ts'
import type { Chats } from './chats.ts'
import { POSTERN, type Author, type PromptState } from './events.ts'
import type { Journal } from './journal.ts'
import { shownPrompt } from './transcript.ts'
import type { Speaker } from './turns.ts'
import { checkMessage } from './wording.ts'

const MAX_WAITING = 100
const TITLE_CHARS = 60
/** An album or a long paste comes in pieces, with nothing to mark the last. */
const NEXT_PIECE_MS = 800

export interface NewPrompt {
  author: Author
  /** As people see it. */
  text: string
  /** As the agent reads it, where that differs. */
  forAgent?: string
  files?: PromptFile[]
  /** Whether more of it may follow. */
  piece?: boolean
  /** Whether it waits for a turn of its own, even where it could join the running one. */
  later?: boolean
  place?: string
  key?: string
  grants?: string
  /** With none, it carries on for whoever the last turn was for. */
  speaker?: Speaker
}

export interface Prompt {
  chat: string
  id: number
  /** The prompt events of all its pieces. */
  pieces: number[]
  text: string
  author: Author
  files: PromptFile[]
  place?: string
  grants?: string
  speaker?: Speaker
  later?: boolean
  /** Whether the running turn has been handed it. */
  offered?: boolean
  /** How people know it. */
  title?: string
  /** It does not run before this, in case another piece comes. */
  readyAt: number
}

export type Edit = Partial<Pick<Prompt, 'text' | 'later'>>

/** The prompts that an agent has not read yet. Each change is stored together with its event. */
export class Queue {
  constructor(
    private readonly db: Database,
    private readonly journal: Journal,
    private readonly chats: Chats,
  ) {}

  /** Whether this person's next message here would be a piece of their last. */
  isGathering(chat: string, author: Author, place: string | undefined): boolean {
    return this.gathering(chat, author, place) !== undefined
  }

  add(chat: string, given: NewPrompt): void {
    const { text, forAgent = text, files = [], place, key, grants, speaker, later } = given
    const author = { id: given.author.id, name: given.author.name }
    if (this.size(chat) >= MAX_WAITING) {
      const message = `${MAX_WAITING} messages are waiting already. Send this one later, or /stop.`
      throw new Refusal('too_many', message)
    }
    const first = this.gathering(chat, author, place)
    if (first) checkMessage(`${first.text}\n${text}`, true)
    const shown = shownPrompt(text, files)
    this.db.transaction(() => {
      const id = this.journal.write(chat, author, {
        type: 'prompt',
        text: shown,
        place,
        key,
        joins: first?.id,
        files: files.length || undefined,
      })
      this.store({
        chat,
        author,
        place,
        grants,
        speaker,
        later,
        title: first?.title ?? oneLine(shown, TITLE_CHARS),
        id: first?.id ?? id,
        pieces: [...(first?.pieces ?? []), id],
        text: [first?.text, forAgent].filter(Boolean).join('\n'),
        files: [...(first?.files ?? []), ...files],
        readyAt: given.piece ? Date.now() + NEXT_PIECE_MS : 0,
      })
      if (this.chats.get(chat).title === null) this.chats.setTitle(chat, shown)
      else this.chats.touch(chat)
    })
  }

  waiting(chat: string): Prompt[] {
    const sql = 'SELECT json FROM queue WHERE chat = ? ORDER BY id'
    return this.db.all<{ json: string }>(sql, chat).map((row) => JSON.parse(row.json) as Prompt)
  }

  size(chat: string): number {
    const sql = 'SELECT count(*) AS size FROM queue WHERE chat = ?'
    return this.db.one<{ size: number }>(sql, chat).size
  }

  chatsWaiting(): string[] {
    return this.db.all<{ chat: string }>('SELECT DISTINCT chat FROM queue').map((row) => row.chat)
  }

  /** A prompt leaves the queue once it has started, joined a turn or been withdrawn. */
  mark(prompt: Prompt, state: PromptState, by: Author = POSTERN): void {
    const { chat, id, pieces } = prompt
    this.db.transaction(() => {
      if (state === 'queued' || state === 'steering')
        this.store({ ...prompt, offered: state === 'steering' })
      else this.db.run('DELETE FROM queue WHERE chat = ? AND id = ?', chat, id)
      for (const piece of pieces)
        this.journal.write(chat, by, { type: 'prompt_state', prompt: piece, state })
      this.chats.touch(chat)
    })
  }

  /** A prompt that can still be changed or withdrawn, by the event of any of its pieces. */
  changeable(chat: string, seq: number): Prompt {
    const prompt = this.waiting(chat).find(({ pieces }) => pieces.includes(seq))
    if (prompt && !prompt.offered) return prompt
    throw new Refusal('conflict', 'That message has gone to the agent, or has been withdrawn.')
  }

  edit(prompt: Prompt, { text = prompt.text, later = prompt.later }: Edit, by: Author): void {
    const { chat, id, files } = prompt
    // The agent reads more of these than people see: who speaks, a quote, an approved call.
    if (prompt.place ?? prompt.grants)
      throw new Refusal('conflict', 'Only a message that was written here can be edited.')
    checkMessage(text, files.length > 0)
    const shown = shownPrompt(text, files)
    this.db.transaction(() => {
      this.store({ ...prompt, text, later, title: oneLine(shown, TITLE_CHARS) })
      this.journal.write(chat, by, {
        type: 'prompt_state',
        prompt: id,
        state: 'queued',
        text: shown,
      })
    })
  }

  withdrawAll(chat: string, by: Author): void {
    for (const prompt of this.waiting(chat)) this.mark(prompt, 'withdrawn', by)
  }

  private gathering(chat: string, author: Author, place: string | undefined): Prompt | undefined {
    return this.waiting(chat).findLast(
      (prompt) =>
        prompt.readyAt > Date.now() && prompt.author.id === author.id && prompt.place === place,
    )
  }

  private store(prompt: Prompt): void {
    this.db.run(
      'REPLACE INTO queue VALUES (?, ?, ?)',
      prompt.chat,
      prompt.id,
      JSON.stringify(prompt),
    )
  }
}
