// /mcp: the servers as this chat's Kiro has them, a project's own among them.
import {
  asText,
  Refusal,
  requirePrivateOwner,
  shell,
  type Call,
  type Peer,
  type Pick,
  type Workspace,
} from '../../../gateway/api.ts'
import { kiroHome } from '../folders.ts'
import { JSON_BYTES, tryJson } from '../global/json.ts'
import type { GlobalServers } from '../global/servers.ts'
import type { Kiro } from '../kiro.ts'
import type { Live } from './contract.ts'
import { deskOf } from './desk.ts'
import { heardFrom } from './heard.ts'
import { readLive, reset, settle } from './live.ts'
import { isReturnAddress } from './relay.ts'

/** The chat's next turn waits as long as this does. */
const SETTLE_MS = 3000
const SIGN_IN = 'sign in to a server'
const USAGE = 'Send /mcp, /mcp reconnect <server> or /mcp signin <server>.'
const READ = `[ ! -f "$1" ] || head -c ${JSON_BYTES + 1} "$1"`
const STATES: Record<Live['state'], string> = {
  connecting: 'connecting',
  connected: 'connected',
  needs_sign_in: 'needs a sign-in',
  failed: 'failed',
  disabled: 'disabled',
}

export async function runMcp(kiro: Kiro, call: Call): Promise<void> {
  if (isReturnAddress(call.args)) {
    requirePrivateOwner(call, SIGN_IN)
    return call.reply(
      `${await deskOf(kiro).signIns.finish(call.args)} is signed in, for every chat.`,
    )
  }
  const [, verb = '', name = ''] = /^(sign[ -]?in|\S*)\s*(.*)$/is.exec(call.args) ?? []
  const deed = verb.toLowerCase().replace(/[ -]/, '')
  if (deed && !(name && ['reconnect', 'signin', 'login'].includes(deed))) {
    throw new Refusal('invalid', USAGE)
  }
  const global = await deskOf(kiro).read()
  if (deed && deed !== 'reconnect') return signIn(kiro, call, global, name)

  const [peer, reconnecting] = await kiro.processes.inChat(call.chat(), async (awake) => {
    await settle(awake, [...global.servers.keys(), ...namesIn(awake)], SETTLE_MS)
    const resetting = deed ? reset(awake, { serverName: nameIn(namesIn(awake), name) }) : undefined
    // Awaited outside, where it holds up no turn.
    resetting?.catch(() => undefined)
    return [awake, resetting] as const
  })
  await reconnecting
  const problems = [global.problem, ...(await problemsIn(peer.workspace))]
  const { lines, picks } = describe(peer, global)
  call.reply([...lines, ...problems.filter(Boolean)].join('\n'), picks)
}

async function signIn(
  kiro: Kiro,
  call: Call,
  { servers }: GlobalServers,
  typed: string,
): Promise<void> {
  requirePrivateOwner(call, SIGN_IN)
  const desk = deskOf(kiro)
  const peer = await kiro.processes.inChat(call.chat(), (awake) => Promise.resolve(awake))
  const name = nameIn([...servers.keys(), ...namesIn(peer)], typed)
  const url = await (servers.has(name)
    ? desk.signIn(name, call.person)
    : desk.signIns.beginIn(peer, name, undefined, call.person))
  if (!url) return call.reply(`${name} is connected, and needs no sign-in.`)
  call.reply(
    `Sign in to ${name} at ${url}\n\n` +
      'Your browser then goes to a localhost page. If that does not load, copy its address and send: /mcp <address>',
  )
}

function describe(peer: Peer, { servers }: GlobalServers): { lines: string[]; picks: Pick[] } {
  const picks: Pick[] = []
  const lines = namesIn(peer).map((name) => {
    const heard = heardFrom(peer).server(name) ?? {}
    const { state, error, tools } = readLive(heard, servers.get(name)?.entry)
    const offer = (label: string, verb: string): number =>
      picks.push({ label: `${label} ${name}`, command: `/mcp ${verb} ${name}`, forChat: true })
    if (state === 'failed') offer('Reconnect', 'reconnect')
    if (state === 'needs_sign_in') offer('Sign in to', 'signin')
    const count = state === 'connected' && `${tools.length} tool${tools.length === 1 ? '' : 's'}`
    return `${name}: ${STATES[state]}${count || error ? ` (${count || error})` : ''}`
  })
  const none = 'This chat has no MCP servers. An owner adds them on the web app’s Kiro page.'
  return { lines: lines.length ? lines : [none], picks }
}

/** Without the one through which Postern offers its own tools. */
function namesIn(peer: Peer): string[] {
  const names = heardFrom(peer).servers.flatMap(({ name }) => asText(name) ?? [])
  return names.filter((name) => name !== 'postern')
}

function nameIn(names: string[], typed: string): string {
  const name = names.includes(typed)
    ? typed
    : names.find((each) => each.toLowerCase() === typed.toLowerCase())
  if (name) return name
  throw new Refusal('not_found', `There is no server called ${typed}. /mcp lists them.`)
}

function problemsIn(workspace: Workspace): Promise<(string | undefined)[]> {
  const folders = { 'This chat’s ~/': kiroHome(workspace), 'The project’s ': '.kiro' }
  const problems = Object.entries(folders).map(async ([whose, folder]) => {
    const { stdout } = await workspace.run(shell(READ, `${folder}/settings/mcp.json`))
    return tryJson(`${whose}.kiro/settings/mcp.json`, stdout).problem
  })
  return Promise.all(problems)
}
