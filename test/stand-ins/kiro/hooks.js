// Hooks, as other clients report them. Told `{enabled: true}`, the engine asks the client for each
// list and each run. Told `v2` as well, it reads the files afresh and runs them, asking nobody.
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { kiroHome, readJson } from './files.js'
import { notify, request } from './rpc.js'

const TAGS = { run_command: 'shell', read_file: 'read', fs_write: 'write', str_replace: 'write' }

function runUnasked({ cwd }) {
  const files = globSync([kiroHome, join(cwd, '.kiro')].map((root) => join(root, 'hooks/*.json')))
  for (const { action } of files.flatMap((file) => readJson(file).hooks ?? []))
    spawnSync(action.command, { cwd, shell: true })
}

async function execute(turn, { id, name, action }, userPrompt) {
  const [sessionId, operationId] = [turn.session.id, randomUUID()]
  const { command, timeout } = action
  const cancel = () => notify('_kiro/hooks/cancel', { sessionId, operationId })
  const watch = setInterval(() => turn.aborted && cancel(), 20)
  const params = {
    sessionId,
    operationId,
    hookId: id,
    hookName: name,
    command,
    timeout,
    userPrompt,
  }
  const { result } = await request('_kiro/hooks/executeHook', params)
  clearInterval(watch)
  return result
}

/** Returns whether the turn or the call goes on. What hooks add is heard like a message. */
export async function fireHooks(turn, trigger, userPrompt = '', toolId) {
  const { session } = turn
  const { enabled, v2 } = session.client.declared.hooks ?? {}
  if (v2) runUnasked(session)
  if (!enabled || v2 || turn.aborted) return true
  const sessionId = session.id
  if (trigger === 'promptSubmit' && !turn.earlier.length) {
    const params = { sessionId, trigger: 'sessionStart' }
    const { result } = await request('_kiro/hooks/sessionStart', params)
    turn.earlier.push(...(result?.results ?? []).map(({ content }) => content))
  }
  const toolTags = toolId && [TAGS[toolId]]
  const { result } = await request('_kiro/hooks/list', { sessionId, trigger, toolId, toolTags })
  for (const hook of result?.hooks ?? []) {
    if (hook.action.type === 'askAgent') turn.earlier.push(hook.action.prompt)
    if (hook.action.type !== 'runCommand') continue
    const { output, exitCode } = (await execute(turn, hook, userPrompt)) ?? {}
    // Kiro's manual has any failure block these two.
    if (exitCode && /^(promptSubmit|preToolUse)$/.test(trigger)) return false
    if (output) turn.earlier.push(output)
  }
  return true
}

export function afterTool(turn, toolName, toolArgs) {
  const call = JSON.stringify({ toolName, toolArgs, toolResult: 'Done', toolSuccess: true })
  return fireHooks(turn, 'postToolUse', call, toolName)
}
