// Kiro hands its client the servers' tokens to keep, which lets one sign-in hold for every chat.
import { asText, Refusal, type Host, type Params, type Peer } from '../../../gateway/api.ts'
import { tablesOf, usedTables } from '../tables.ts'
import { heardFrom } from './heard.ts'

/** The digest is of the server's address, headers and OAuth settings. */
const KEY = /^kiro\.mcp\.[0-9a-f]{64}\.\w{1,32}$/
/** The rest belongs to one process's attempt, which another's must not overwrite. */
const SHARED = /\.(client|tokens)$/
const MAX_CHARS = 65_536
const MAX_KEYS = 1000
const STORE =
  'INSERT INTO serverSecrets VALUES (?, ?, NULL) ON CONFLICT DO UPDATE SET value = excluded.value'
const RENEW = 'UPDATE serverSecrets SET value = ? WHERE key = ?'

/** What each process has last read or written. */
const held = new WeakMap<Peer, Map<string, string>>()

export function answerSecret(host: Host, peer: Peer, method: string, params: Params): Params {
  const key = asText(params.key) ?? ''
  if (!KEY.test(key)) throw new Refusal('invalid', 'Postern keeps only MCP servers’ sign-ins')
  const own = held.getOrInsertComputed(peer, () => new Map())
  const isShared = SHARED.test(key)
  const shared = isShared ? usedTables(host) : undefined

  if (method.endsWith('/get')) {
    const row = shared?.get<{ value: string }>('SELECT value FROM serverSecrets WHERE key = ?', key)
    if (row) own.set(key, row.value)
    return { value: (isShared ? row?.value : own.get(key)) ?? null }
  }
  if (method.endsWith('/delete')) {
    // A process whose renewal has failed must not take away the tokens that another has just got.
    shared?.run('DELETE FROM serverSecrets WHERE key = ? AND value = ?', key, own.get(key) ?? null)
    own.delete(key)
    return { success: true }
  }
  const value = asText(params.value)
  if (value === undefined || value.length > MAX_CHARS || own.size >= MAX_KEYS) {
    throw new Refusal('too_large', 'That is more than a sign-in needs')
  }
  const [heard, isTokens] = [heardFrom(peer), key.endsWith('.tokens')]
  // Outside an owner's sign-in, tokens are only renewed. So a late renewal undoes no sign-out.
  if (isTokens && !heard.takeUrl) shared?.run(RENEW, value, key)
  else if (isShared) tablesOf(host).run(STORE, key, value)
  own.set(key, value)
  if (isTokens) heard.tokensKey = key
  return { success: true }
}

/** Keys name no server, so the sign-in that stored them says whose they are. */
export function claimSecrets(host: Host, tokensKey: string, server: string): void {
  const clientKey = tokensKey.replace(/tokens$/, 'client')
  const sql = 'UPDATE serverSecrets SET server = ? WHERE key IN (?, ?)'
  tablesOf(host).run(sql, server, tokensKey, clientKey)
}

export function hasTokens(host: Host, server: string): boolean {
  const sql = "SELECT 1 FROM serverSecrets WHERE server = ? AND key LIKE '%.tokens'"
  return usedTables(host)?.get(sql, server) !== undefined
}

export function forgetSecrets(host: Host, server: string): void {
  tablesOf(host).run('DELETE FROM serverSecrets WHERE server = ?', server)
}
