import { z } from 'zod'
import type { Socket, TerminalSize } from '../../gateway/api.ts'
import type { Session } from './session.ts'

/** A viewer that is this far behind is sent no more, and then the screen as it has become. */
const UNDRAWN_CHARS = 65_536
/** So that saving screens for a slow viewer takes a tenth of the thread at most. */
const REST_PER_SAVE = 9
/** A page cannot see pings, and takes a silent socket for a dead one. */
const BEAT_MS = 20_000
const BAD_FRAME = 1008

export const size = z.object({ cols: z.int().min(2).max(500), rows: z.int().min(1).max(200) })

const incoming = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input'), text: z.string() }),
  z.object({ type: z.literal('drawn'), chars: z.int().min(0) }),
  size.extend({ type: z.literal('size') }),
])

type Outgoing =
  | ({ type: 'screen'; text: string } & TerminalSize)
  | ({ type: 'size' } & TerminalSize)
  | { type: 'output'; text: string }
  | { type: 'beat' }

/** One device's view of a terminal. However slow it is, it costs little memory. */
export class Viewer {
  private undrawn = 0
  private isBehind = false
  private saveMs = 0
  private catchingUp?: NodeJS.Timeout

  constructor(
    private readonly session: Session,
    private readonly socket: Socket,
    private readonly onInput: () => void,
  ) {}

  /** Returns a function that stops it. */
  start(): () => void {
    const { session, socket } = this
    const output = (text: string): void => this.pass(text)
    const resized = (): void => this.send({ type: 'size', ...session.screen.size })
    const end = (): void => socket.close()
    const beat = setInterval(() => this.send({ type: 'beat' }), BEAT_MS)
    session.on('output', output).on('size', resized).on('end', end)
    socket.on('message', (data: Buffer) => this.receive(data))
    this.showScreen()
    return () => {
      clearInterval(beat)
      clearTimeout(this.catchingUp)
      session.off('output', output).off('size', resized).off('end', end)
    }
  }

  private receive(data: Buffer): void {
    // Frames still arrive on a socket that is being closed because its device was signed out.
    if (this.socket.readyState !== this.socket.OPEN) return
    const frame = parse(data)
    if (!frame) return this.socket.close(BAD_FRAME, 'See docs/terminal.md for the frames.')
    if (frame.type === 'size') return this.session.resize(frame)
    if (frame.type === 'drawn') return this.noteDrawn(frame.chars)
    this.session.type(frame.text)
    this.onInput()
  }

  private noteDrawn(chars: number): void {
    this.undrawn = Math.max(this.undrawn - chars, 0)
    if (this.isBehind && !this.undrawn)
      this.catchingUp ??= setTimeout(() => this.showScreen(), this.saveMs * REST_PER_SAVE)
  }

  private pass(text: string): void {
    this.isBehind ||= this.undrawn > UNDRAWN_CHARS
    if (this.isBehind) return
    this.undrawn += text.length
    this.send({ type: 'output', text })
  }

  private showScreen(): void {
    const { screen } = this.session
    const began = performance.now()
    this.send({ type: 'screen', text: screen.save(), ...screen.size })
    this.saveMs = performance.now() - began
    this.isBehind = false
    this.catchingUp = undefined
  }

  private send(frame: Outgoing): void {
    this.socket.send(JSON.stringify(frame))
  }
}

function parse(data: Buffer): z.infer<typeof incoming> | undefined {
  try {
    return incoming.parse(JSON.parse(data.toString()))
  } catch {
    return undefined
  }
}
