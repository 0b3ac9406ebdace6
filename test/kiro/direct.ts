// The Kiro plugin on the simulator, with no gateway: for what no chat shows, such as its gaps.
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Connection } from '../../gateway/agent/connection.ts'
import { Incoming } from '../../gateway/agent/incoming.ts'
import { startOnPipes } from '../../gateway/workspace/pipes.ts'
import { kiroAgent } from '../../plugins/kiro/agent.ts'
import { schema } from '../../plugins/kiro/settings.ts'
import { scratch } from '../support/gateway.ts'
import { KIRO_BIN, signIn } from '../support/kiro.ts'

const log = { warn() {}, error() {} }

/** Nothing confines it. `confined` only decides whose HOME it has. */
export function directWorkspace({ confined = true, userHome, name = 'project', knobs } = {}) {
  const root = scratch({ [`${name}/a.txt`]: 'one\n', 'home/.keep': '' })
  const [folder, home] = [join(root, name), join(root, 'home')]
  const HOME = confined ? home : userHome
  signIn(HOME, knobs)
  async function spawn({ command, args, env }) {
    const all = { PATH: process.env.PATH, HOME, ...env }
    return startOnPipes({ argv: [command, ...args], cwd: folder }, all)
  }
  async function run(program, { input } = {}) {
    const child = await spawn(program)
    child.stdin.end(input)
    return { stdout: (await child.stdout.toArray()).join(''), ...(await child.exited) }
  }
  return {
    folder,
    home,
    confined,
    userHome,
    spawn,
    run,
    read: () => Promise.reject(new Error('unread')),
  }
}

export function directAgent({ confined, userHome }, settings = {}) {
  const asOperator = (script) =>
    startOnPipes({ argv: ['/bin/sh', '-ec', script], cwd: '/' }, { HOME: userHome ?? scratch() })
  return kiroAgent(
    {
      host: { agents: { confined }, log, hasDatabase: () => false, asOperator },
      settings: schema.parse(settings),
      account: { watch: { reset() {} } },
      engines: { sharedFor: async () => undefined },
      processes: { add() {} },
      cli: () => ({ bin: KIRO_BIN }),
    },
    [],
  )
}

/** An initialized process. Every question is allowed, and its act kept in `acts`. */
export async function startKiro(workspace, settings) {
  const agent = directAgent(workspace, settings)
  const child = await workspace.spawn(await agent.program(workspace))
  const incoming = new Incoming('Kiro', workspace.folder, log)
  const connection = new Connection(child, 'Kiro', incoming)
  const stop = () => child.stdin.end() && child.exited
  onTestFinished(stop)
  const request = (method, params) => connection.request(method, params)
  const dialect = (incoming.dialect = agent.dialect({
    workspace,
    log,
    request,
    closed: connection.closed,
    sessionId: () => incoming.sessionId,
    emit: (update) => incoming.take(update),
    tool: (id) => incoming.tools.get(id),
  }))
  const [updates, acts] = [[], []]
  incoming.attach({
    update: (update) => updates.push(update),
    ask: async ({ question }) => acts.push(question.act) && { choice: 'allow' },
  })
  const call = (method, params) =>
    dialect.call(method, { sessionId: incoming.sessionId, ...params }, (given) =>
      request(method, given),
    )
  await call('initialize', { protocolVersion: 1 })

  async function open(id) {
    incoming.sessionId = id
    const params = { cwd: workspace.folder, mcpServers: [] }
    const opened = await call(id ? 'session/load' : 'session/new', params)
    return (incoming.sessionId = id ?? opened.sessionId)
  }

  /** Returns the answer, and the prompt's id. */
  async function prompt(...texts) {
    const from = updates.length
    await call('session/prompt', { prompt: texts.map((text) => ({ type: 'text', text })) })
    const of = (wanted) => updates.slice(from).filter(({ type }) => type === wanted)
    const said = of('text').map(({ text }) => text)
    return { text: said.join(''), id: of('prompt_id')[0]?.messageId }
  }
  return { dialect, updates, acts, call, open, prompt, stop }
}
