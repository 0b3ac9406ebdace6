import { readFile } from 'node:fs/promises'
import { Refusal } from '../errors.ts'

/** A listening socket. Its inode tells it from a later one on the same port. */
export interface Listener {
  port: number
  inode: string
  /** The loopback addresses under which it may answer. */
  addresses: string[]
}

const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm
/** As a little-endian kernel prints them. */
const LOOPBACK: Record<string, string[] | undefined> = {
  '00000000': ['127.0.0.1'],
  '0100007F': ['127.0.0.1'],
  '0000000000000000FFFF00000100007F': ['127.0.0.1'],
  '00000000000000000000000001000000': ['::1'],
  '00000000000000000000000000000000': ['127.0.0.1', '::1'],
}

/** Everyone's, since workspaces share the gateway's network. */
export async function listeners(): Promise<Listener[]> {
  const tables = await Promise.all([
    readFile('/proc/net/tcp', 'latin1').catch(() => {
      throw new Refusal('unavailable', 'Only on Linux can Postern tell whose a port is.')
    }),
    // There is none where IPv6 is off.
    readFile('/proc/net/tcp6', 'latin1').catch(() => ''),
  ])
  return [...tables.join('').matchAll(LISTENING)].map(
    ([, address = '', port = '', inode = '']) => ({
      port: parseInt(port, 16),
      inode,
      addresses: LOOPBACK[address] ?? [],
    }),
  )
}
