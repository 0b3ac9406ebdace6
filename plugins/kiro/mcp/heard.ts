// What each process last said of its servers. It is kept as it came, and read only when asked for.
import { EventEmitter } from 'node:events'
import { asObjects, type Params, type Peer } from '../../../gateway/api.ts'

export class Heard extends EventEmitter<{ change: [] }> {
  servers: Params[] = []
  /** Set while a sign-in waits for its address. */
  takeUrl?: (url: string) => void
  /** The key under which the process last stored tokens. */
  tokensKey?: string

  note({ servers }: Params): void {
    this.servers = asObjects(servers)
    this.emit('change')
  }

  server(name: string): Params | undefined {
    return this.servers.find((server) => server.name === name)
  }
}

const heard = new WeakMap<Peer, Heard>()

export function heardFrom(peer: Peer): Heard {
  return heard.getOrInsertComputed(peer, () => new Heard())
}
