import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { connect, type Socket } from 'node:net'
import { Refusal } from '../errors.ts'
import { oneLine } from '../text.ts'
import type { ConfinedWorkspace } from '../workspace/confined.ts'
import type { Spawner } from '../workspace/spawner.ts'
import type { OpenPort, Ports } from './contract.ts'
import { socketsOf } from './holders.ts'
import { listeners, type Listener } from './listeners.ts'

const CONNECT_MS = 5000
const PROGRAM_CHARS = 120

/** A port is a workspace's only while every socket that listens on that number is. */
export class WorkspacePorts implements Ports {
  /** The workspace's sockets at the last look, with their holders. */
  private held = new Map<string, number>()
  private looking?: Promise<void>

  constructor(
    private readonly workspace: ConfinedWorkspace,
    private readonly spawner: Spawner,
  ) {}

  async list(): Promise<OpenPort[]> {
    const byPort = Map.groupBy(await listeners(), ({ port }) => port)
    await this.look()
    const own = [...byPort].filter(([, sockets]) => this.owns(sockets)).sort(([a], [b]) => a - b)
    return Promise.all(
      own.map(async ([port, [first]]) => ({ port, program: await this.programOf(first) })),
    )
  }

  async connect(port: number): Promise<Socket> {
    const refusal = new Refusal('unavailable', `Nothing of this workspace listens on port ${port}.`)
    const before = await listenersOn(port)
    if (before.length && !this.owns(before)) {
      // A look that is under way may have begun before the socket was made.
      await this.looking
      if (!this.owns(before)) await this.look()
    }
    if (!this.owns(before)) throw refusal

    const socket = await dial(port, new Set(before.flatMap(({ addresses }) => addresses)))
    if (!socket) throw refusal
    // What listened before the connection was made, and still does, is what took it.
    const after = await listenersOn(port)
    const isSame = after.every(({ inode }) => before.some((earlier) => earlier.inode === inode))
    if (after.length && isSame && !socket.destroyed) return socket
    socket.destroy()
    throw refusal
  }

  private owns(sockets: Listener[]): boolean {
    return (
      sockets.some(({ addresses }) => addresses.length) &&
      sockets.every(({ inode }) => this.held.has(inode))
    )
  }

  private look(): Promise<void> {
    return (this.looking ??= socketsOf(this.workspace, this.spawner)
      .then((held) => void (this.held = held))
      .finally(() => (this.looking = undefined)))
  }

  private async programOf(socket?: Listener): Promise<string> {
    const pid = this.held.get(socket?.inode ?? '')
    const line = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')
    const words = line.split('\0').map((word) => word.replace(/^\/\S*\//, ''))
    return oneLine(words.join(' '), PROGRAM_CHARS)
  }
}

async function listenersOn(port: number): Promise<Listener[]> {
  return (await listeners()).filter((each) => each.port === port)
}

async function dial(port: number, addresses: Iterable<string>): Promise<Socket | undefined> {
  for (const host of addresses) {
    // It may fail before the caller has it, who then finds it destroyed.
    const socket = connect({ host, port, noDelay: true }).on('error', () => undefined)
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) })
      return socket
    } catch {
      socket.destroy()
    }
  }
  return undefined
}
