import type { People, Person } from '../access/people.ts'
import type { Place } from '../delivery/contract.ts'
import type { PromptFile } from '../files/contract.ts'
import type { Database } from '../store/database.ts'
import { AGENT, type Author } from './events.ts'

/** For whom a turn runs. Rules and budgets go by this. */
export interface Speaker extends Person {
  /** As rules know it: a room with all of its threads, or `web`. */
  place: string
  private: boolean
  /** They asked only for words, so their turn has the trust `ask`. */
  wordsOnly?: boolean
}

export function speakerOf(
  { id, name, role }: Person,
  place?: Place & { channel: string },
): Speaker {
  const where = place ? `${place.channel}:${place.room}` : 'web'
  return { id, name, role, place: where, private: place?.private ?? true }
}

/** Words typed on a card are a prompt like any other, so they run with the rights of their writer. */
export function speakerOnCard(
  { turns, people }: { turns: Turns; people: People },
  chat: string,
  by: Author,
): Speaker | undefined {
  const asked = turns.latest(chat)?.speaker
  return asked && { ...asked, ...people.identify(by) }
}

/** What changes about a turn. The table describes each. */
interface Notes {
  messageId: string | null
  filesBefore: string | null
  filesAfter: string | null
  covered: number
  review: string | null
  concluded: number
  undone: number
  endedAt: number | null
}

export interface TurnId {
  chat: string
  number: number
}

export interface TurnFacts extends TurnId, Notes {
  title: string
  speaker: Speaker
  session: string | null
  credits: number
  startedAt: number
  prompt?: Asked
}

/** What a turn was asked, with the messages that joined it, as the agent read it. */
interface Asked {
  text: string
  files: PromptFile[]
  /** What Postern told it ahead of that. */
  note: string | null
}

type Row = Omit<TurnFacts, 'speaker' | 'prompt'> & { speaker: string; prompt: string | null }

/** The stored facts about each turn. */
export class Turns {
  /** Since the gateway started. */
  readonly ended = { done: 0, stopped: 0, failed: 0, interrupted: 0, parked: 0 }

  constructor(private readonly db: Database) {}

  add(
    turn: Pick<TurnFacts, 'chat' | 'number' | 'title' | 'speaker' | 'session'>,
    prompt: Asked,
  ): void {
    const { chat, number, title, speaker, session } = turn
    const sql = `INSERT INTO turns (chat, number, title, speaker, session, startedAt, prompt)
      VALUES (?, ?, ?, ?, ?, ?, ?)`
    const [who, what] = [JSON.stringify(speaker), JSON.stringify(prompt)]
    this.db.run(sql, chat, number, title, who, session, Date.now(), what)
  }

  note({ chat, number }: TurnId, notes: Partial<Notes>): void {
    this.db.update('turns', notes, 'chat = ? AND number = ?', chat, number)
  }

  addWords({ chat, number }: TurnId, text: string): void {
    const sql = `UPDATE turns SET prompt = json_set(prompt, '$.text', (prompt ->> 'text') || ?)
      WHERE chat = ? AND number = ?`
    this.db.run(sql, `\n\n${text}`, chat, number)
  }

  /** Whether a message that has run, or waits to, names this upload. */
  haveSent(chat: string, upload: string): boolean {
    const sql = `SELECT 1 FROM turns WHERE chat = ?1 AND instr(prompt, ?2)
      UNION ALL SELECT 1 FROM queue WHERE chat = ?1 AND instr(json, ?2)`
    return this.db.get(sql, chat, `"source":${JSON.stringify(upload)}`) !== undefined
  }

  addCredits({ chat, number }: TurnId, credits: number): void {
    const sql = 'UPDATE turns SET credits = credits + ? WHERE chat = ? AND number = ?'
    this.db.run(sql, credits, chat, number)
  }

  get(chat: string, number: number): TurnFacts | undefined {
    return this.select('chat = ? AND number = ?', chat, number)[0]
  }

  latest(chat: string): TurnFacts | undefined {
    return this.select('chat = ? ORDER BY number DESC LIMIT 1', chat)[0]
  }

  /** For whom work goes on that nobody has asked for anew. With no turn yet, it has the least rights. */
  lastSpeaker(chat: string, otherwise: Author = AGENT): Speaker {
    return this.latest(chat)?.speaker ?? speakerOf({ ...otherwise, role: 'member' })
  }

  /** Those that have not been undone, the latest first. */
  standing(chat: string, { from = 1, limit = -1 }): TurnFacts[] {
    const where = 'chat = ? AND number >= ? AND NOT undone ORDER BY number DESC LIMIT ?'
    return this.select(where, chat, from, limit)
  }

  firstCheckpoint(chat: string): string | undefined {
    const [first] = this.select('chat = ? AND filesBefore NOT NULL ORDER BY number LIMIT 1', chat)
    return first?.filesBefore ?? undefined
  }

  chatsUnconcluded(): string[] {
    return this.select('NOT concluded').map(({ chat }) => chat)
  }

  /** No rewind can reach these conversations any more. */
  forgetSessions(chat: string, except: string | null = null): void {
    this.db.run('UPDATE turns SET session = NULL WHERE chat = ? AND session IS NOT ?', chat, except)
  }

  copy(from: string, to: string): void {
    const columns = `number, title, speaker, session, messageId, filesBefore, filesAfter, covered,
      review, concluded, undone, credits, startedAt, endedAt, prompt`
    const sql = `INSERT INTO turns (chat, ${columns}) SELECT ?, ${columns} FROM turns WHERE chat = ?`
    this.db.run(sql, to, from)
    const counted = 'UPDATE chats SET turns = (SELECT turns FROM chats WHERE id = ?) WHERE id = ?'
    this.db.run(counted, from, to)
  }

  private select(where: string, ...values: (string | number)[]): TurnFacts[] {
    return this.db.all<Row>(`SELECT * FROM turns WHERE ${where}`, ...values).map((row) => ({
      ...row,
      speaker: JSON.parse(row.speaker) as Speaker,
      prompt: row.prompt ? (JSON.parse(row.prompt) as Asked) : undefined,
    }))
  }
}
