// /mcp: the servers as this chat's Kiro has them, a project's own among them.
import {
  asObject,
  asText,
  count,
  type Params,
  Refusal,
  requireOwner,
  requirePrivateOwner,
  shell,
  type Call,
  type Peer,
  type Pick,
  type Workspace,
} from '../../../gateway/api.ts'
import { kiroHome } from '../folders.ts'
import type { GlobalServers } from '../global/servers.ts'
import { tryJson } from '../json.ts'
import type { Kiro } from '../kiro.ts'
import { JSON_BYTES, printFile } from '../print.ts'
import type { Live } from './contract.ts'
import { deskOf } from './desk.ts'
import { heardFrom } from './heard.ts'
import { readLive, reset, settle } from './live.ts'
import { isReturnAddress } from './relay.ts'
import { hasTokens } from './secrets.ts'

/** The chat's next turn waits as long as this does. */
const SETTLE_MS = 3000
const SIGN_IN = 'sign in to a server'
const USAGE = 'Send /mcp, /mcp reconnect <server>, /mcp signin <server> or /mcp signout <server>.'
const READ = `for file in "$1/settings/mcp.json" .kiro/settings/mcp.json; do ${printFile(JSON_BYTES)}; done`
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
  const [, verb = '', name = ''] = /^(sign[ -]?(?:in|out)|\S*)\s*(.*)$/is.exec(call.args) ?? []
  const deed = verb.toLowerCase().replace(/[ -]/, '')
  if (deed && !(name && ['reconnect', 'signin', 'login', 'signout'].includes(deed))) {
    throw new Refusal('invalid', USAGE)
  }
  if (deed === 'signout') return signOut(kiro, call, name)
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
  const { entries, problems } = await readFiles(peer.workspace)
  const given = [...global.servers].map(([each, { entry }]) => [each, entry] as const)
  const { lines, picks } = describe(peer, { ...Object.fromEntries(given), ...entries })
  call.reply([...lines, global.problem, ...problems].filter(Boolean).join('\n'), picks)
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
  const { entries } = await readFiles(peer.workspace)
  const url = await (servers.has(name)
    ? desk.signIn(name, call.person)
    : desk.signIns.beginIn(peer, name, asObject(entries[name]), call.person))
  if (!url) return call.reply(`${name} is connected, and needs no sign-in.`)
  call.reply(
    `Sign in to ${name} at ${url}\n\n` +
      'Your browser then goes to a localhost page. If that does not load, copy its address and send: /mcp <address>',
  )
}

/** The only way out of a project's own server, which the page does not list. */
async function signOut(kiro: Kiro, call: Call, name: string): Promise<void> {
  requireOwner(call.person, 'sign out of a server')
  if (!hasTokens(kiro.host, name))
    throw new Refusal('not_found', `No server called ${name} is signed in.`)
  await deskOf(kiro).signOut(name, call.person)
  call.reply(`${name} is signed out, for every chat.`)
}

function describe(peer: Peer, entries: Params): { lines: string[]; picks: Pick[] } {
  const picks: Pick[] = []
  const lines = namesIn(peer).map((name) => {
    const heard = heardFrom(peer).server(name) ?? {}
    const { state, error, tools } = readLive(heard, asObject(entries[name]))
    const offer = (label: string, verb: string): number =>
      picks.push({ label: `${label} ${name}`, command: `/mcp ${verb} ${name}`, forChat: true })
    if (state === 'failed') offer('Reconnect', 'reconnect')
    if (state === 'needs_sign_in') offer('Sign in to', 'signin')
    const detail = state === 'connected' ? count(tools.length, 'tool') : error
    return `${name}: ${STATES[state]}${detail ? ` (${detail})` : ''}`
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

/** The entries say which secrets to hide in a server's errors. A project's wins, as it does in Kiro. */
async function readFiles(
  workspace: Workspace,
): Promise<{ entries: Params; problems: (string | undefined)[] }> {
  const texts = (await workspace.run(shell(READ, kiroHome(workspace)))).stdout.split('\0')
  const home = tryJson('This chat’s ~/.kiro/settings/mcp.json', texts[0])
  const project = tryJson('The project’s .kiro/settings/mcp.json', texts[1])
  return {
    entries: { ...asObject(home.value?.mcpServers), ...asObject(project.value?.mcpServers) },
    problems: [home.problem, project.problem],
  }
}
