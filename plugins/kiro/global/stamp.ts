import { digest, type Host } from '../../../gateway/api.ts'
import { readOwn } from './own.ts'
import { storedInstructions, storedServers } from './store.ts'

/** Changes with all that every chat is given. */
export async function globalStamp(host: Host): Promise<string> {
  const stored = [storedServers(host), storedInstructions(host)]
  return digest(JSON.stringify([stored, await readOwn(host)]))
}
