import { EventEmitter, once } from 'node:events'
import type { Socket } from '../../gateway/api.ts'

/** A page sends a frame every few seconds. A phone that has lost its network leaves no other sign. */
const SILENCE_MS = 20_000

/** Which chats are being looked at: a page holds a socket open for as long as that lasts. */
export class Looks extends EventEmitter<{ change: [chat: string] }> {
  private readonly chats = new Map<Socket, string>()

  has(chat: string): boolean {
    return this.chats.values().some((each) => each === chat)
  }

  async hold(chat: string, socket: Socket, ended: AbortSignal): Promise<void> {
    const silence = setTimeout(() => socket.terminate(), SILENCE_MS)
    socket.on('message', () => silence.refresh())
    this.chats.set(socket, chat)
    this.emit('change', chat)
    if (!ended.aborted) await once(ended, 'abort')
    clearTimeout(silence)
    socket.close()
    this.chats.delete(socket)
    this.emit('change', chat)
  }
}
