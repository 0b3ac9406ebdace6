import { messageOf, newId, oneLine, readAct, shell } from '../../../gateway/api.ts'
import type { Params, Peer } from '../../../gateway/api.ts'
import { isAllowed } from '../allowed.ts'
import { notice } from '../v3/meta.ts'
import type { Hook } from './hook-files.ts'

/** With this exit code a hook refuses the call or the message, on purpose. */
const REFUSES = 2
/** Linux takes 128 kB in one variable. */
const VARIABLE_CHARS = 30_000

// The shell would end with 2 at a slip in the command's syntax, and that is no refusal.
const RUN = `
  sh -nc "$1" 2>&1 || exit 126
  set +e
  exec 4>&1
  code=$({ { sh -c "$1" 2>&1 3>&- 4>&-; echo $? >&3; } | { head -c 50000; cat >/dev/null; } >&4; } 3>&1)
  exit "$code"`

export interface Outcome {
  output?: string
  exitCode: number
  cancelled: boolean
}

export const SKIPPED: Outcome = { exitCode: 0, cancelled: false }

/** Runs a hook's command in the workspace, and shows it as a call. It never rejects. */
export async function runHook(
  peer: Peer,
  hook: Hook,
  input: { event: Params; userPrompt: string },
  signal: AbortSignal,
): Promise<Outcome> {
  const { name, command = '', seconds = 0 } = hook
  if (!(await mayRun(peer, hook).catch(() => false)) || signal.aborted) return SKIPPED
  const tool = { id: `hook-${newId(12)}`, title: `Hook: ${name}`, kind: 'execute', command }
  peer.emit({ type: 'tool', tool: { ...tool, status: 'in_progress' } })

  const env = { USER_PROMPT: input.userPrompt.slice(0, VARIABLE_CHARS).replaceAll('\0', '') }
  const options = { input: JSON.stringify(input.event), timeoutMs: seconds * 1000, signal }
  const { stdout: output, code } = await peer.workspace
    .run({ ...shell(RUN, command), env }, options)
    .catch((error: unknown) => ({ stdout: messageOf(error), code: null }))
  if (signal.aborted) return { exitCode: 1, cancelled: true }
  const status = code === 0 ? 'completed' : 'failed'
  peer.emit({ type: 'tool', tool: { id: tool.id, status, output, exitCode: code ?? undefined } })

  const outcome = { output, exitCode: code ?? 1, cancelled: false }
  const isGate = hook.moment === 'promptSubmit' || hook.moment === 'preToolUse'
  if (code === 0 || !isGate) return outcome
  const what = code === REFUSES ? 'said no' : 'failed, so Kiro goes on without it'
  const text = `The hook “${name}” ${what}: ${oneLine(output, 300) || `exit code ${code}`}\nAn owner can switch it off with /hooks.`
  peer.emit(notice('warning', text))
  return code === REFUSES ? outcome : SKIPPED
}

/** An owner has approved the project's. Nobody has seen those in the home, which the agent can write. */
async function mayRun(peer: Peer, { name, path, command }: Hook): Promise<boolean> {
  if (path.startsWith('.kiro/')) return true
  const act = readAct({ kind: 'execute', input: { command }, paths: [] }, peer.workspace.folder)
  return isAllowed(peer, act, name, `For the hook “${name}” in ${path}.`)
}
