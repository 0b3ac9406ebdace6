import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import {
  findProgram,
  Refusal,
  UNTITLED,
  type Host,
  type Person,
  type Program,
  type Socket,
  type TerminalSize,
} from '../../gateway/api.ts'
import { Session } from './session.ts'
import { Viewer } from './viewer.ts'

const [MOST_IN_CHAT, MOST_IN_ALL] = [6, 16]
const NOTE_WORK_EVERY_MS = 2000

export interface Tab {
  id: string
  /** The lowest that was free in its chat. */
  number: number
}

interface Open extends Tab {
  chat: string
  session: Session
  /** The ids of those whom the audit log has in this terminal. */
  people: Set<string>
  notedAt: number
}

/** Every chat's terminals. They last until their shell, their workspace or the gateway ends. */
export class Terminals extends EventEmitter<{ change: [chat: string] }> {
  private readonly all = new Map<string, Open>()
  /** The chat of each that is being opened. They count towards the limits. */
  private readonly opening: string[] = []

  constructor(private readonly host: Host) {
    super()
    this.setMaxListeners(0)
    host.signal.addEventListener('abort', () => {
      for (const { session } of this.all.values()) void session.stop()
    })
  }

  of(chat: string): Tab[] {
    const own = [...this.all.values()].filter((each) => each.chat === chat)
    return own.map(({ id, number }) => ({ id, number }))
  }

  get(chat: string, id = ''): Open {
    const open = this.all.get(id)
    if (open?.chat !== chat) throw new Refusal('not_found', 'That terminal has ended.')
    return open
  }

  async open(chat: string, size: TerminalSize, by: Person): Promise<Tab> {
    this.checkRoom(chat)
    this.opening.push(chat)
    try {
      const { Screen } = await import('./screen.ts')
      const workspace = await this.host.chats.workspace(chat)
      // This also refuses a chat that has been deleted meanwhile.
      this.host.chats.noteWork(chat)
      const child = await workspace.spawn(shellOn(size))
      return this.keep(chat, new Session(child, new Screen(size)), by)
    } finally {
      this.opening.splice(this.opening.indexOf(chat), 1)
    }
  }

  async close({ id, chat, session }: Open, by: Person): Promise<void> {
    this.host.audit('closed', by, { chat, terminal: id })
    await session.stop()
    this.forget(id, chat)
  }

  /** Returns a function that ends the view. */
  show(open: Open, socket: Socket, to: Person): () => void {
    const { id, chat, people, session } = open
    if (!people.has(to.id)) this.host.audit('joined', to, { chat, terminal: id })
    people.add(to.id)
    if (!this.all.has(id)) socket.close()
    return new Viewer(session, socket, () => this.noteWork(open)).start()
  }

  private checkRoom(chat: string): void {
    const chats = [...this.all.values()].map((each) => each.chat).concat(this.opening)
    if (chats.filter((each) => each === chat).length >= MOST_IN_CHAT)
      throw new Refusal('too_many', `A chat can have ${MOST_IN_CHAT} terminals. Close one first.`)
    if (chats.length < MOST_IN_ALL) return
    const titles = new Set(chats.map((each) => `“${this.host.chats.get(each).title ?? UNTITLED}”`))
    const cure = `Close one first, in ${[...titles].join(' or ')}.`
    throw new Refusal('too_many', `${MOST_IN_ALL} terminals are open, which is the limit. ${cure}`)
  }

  private keep(chat: string, session: Session, by: Person): Tab {
    const id = randomUUID()
    let number = 1
    while (this.of(chat).some((tab) => tab.number === number)) number++
    this.all.set(id, { id, number, chat, session, people: new Set([by.id]), notedAt: 0 })
    void session
      .run()
      .catch((error: unknown) => this.host.log.error({ err: error }, 'A terminal failed'))
      .finally(() => this.forget(id, chat))
    this.host.audit('opened', by, { chat, terminal: id })
    this.emit('change', chat)
    return { id, number }
  }

  private forget(id: string, chat: string): void {
    if (this.all.delete(id)) this.emit('change', chat)
  }

  private noteWork(open: Open): void {
    if (Date.now() - open.notedAt < NOTE_WORK_EVERY_MS) return
    open.notedAt = Date.now()
    try {
      this.host.chats.noteWork(open.chat)
    } catch (error) {
      // A key may come between a chat's deletion and the end of its shell.
      if (!(error instanceof Refusal)) this.host.log.error({ err: error }, 'Work went unnoted')
    }
  }
}

function shellOn(size: TerminalSize): Program {
  const command = findProgram('bash') ?? '/bin/sh'
  const LANG = process.env.LANG ?? 'C.UTF-8'
  const env = { TERM: 'xterm-256color', COLORTERM: 'truecolor', SHELL: command, LANG }
  // A workspace's whole path would fill a phone's line.
  return { command, env: { ...env, PROMPT_DIRTRIM: '1' }, terminal: size, withTools: true }
}
