import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, startGateway } from './gateway.ts'

export const PUPPET = join(ROOT, 'test/stand-ins/puppet')

/** A gateway whose agent runs each prompt as a script: see test/stand-ins/puppet/agent.mjs. */
export function startPuppetGateway(env = {}, config) {
  return startGateway({ env: { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet', ...env }, config })
}

/** What a shell command prints in a chat's workspace. */
export async function sh(chat, command) {
  return (await chat.ask(`say(sh(${JSON.stringify(`exec 2>&1; ${command}; true`)}))`)).text
}

export async function chatOn(project, env = {}) {
  return (await startPuppetGateway({ POSTERN_PROJECT: project, ...env })).newChat()
}

/** Lets every script that waits in `gate(name)` go on. */
export function openGate(gateway, name) {
  for (const folder of workspaceFolders(gateway)) writeFileSync(join(folder, name), '')
}

export function workspaceFolders(gateway) {
  const root = join(gateway.state, 'workspaces')
  return readdirSync(root).flatMap((id) =>
    ['checks', 'projects'].includes(id) ? [] : [join(root, id, 'work')],
  )
}

/** The last block of each prompt that reached the chat's agent. */
export async function promptsRun(chat) {
  const [, id] = /Workspace: (\w+)/.exec(await chat.command('/status'))
  const log = readFileSync(join(chat.client.state, 'workspaces', id, 'tmp/prompts.log'), 'utf8')
  return log.split('\n').flatMap((line) => (line ? [JSON.parse(line).at(-1)] : []))
}

/** The command lines of the processes that belong to this gateway's workspaces. */
export function workspaceProcesses(gateway, { withKeepers = false } = {}) {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return pids.flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`=${gateway.state}/`)
      const line = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
      return ours && (withKeepers || !line.endsWith(' keeper ')) ? [line] : []
    } catch {
      return []
    }
  })
}
