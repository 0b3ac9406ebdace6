import { messageOf } from '../errors.ts'
import type { Workspace } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import { LONG_MS } from '../workspace/script.ts'

// To a file, so that a server which the command leaves running cannot hold our pipe open.
const RUN = `
  log=$(mktemp); status=0
  sh -c "$1" >"$log" 2>&1 </dev/null || status=$?
  tail -c 1500 "$log"; rm -f "$log"; exit $status`

/** Runs a project's set-up or check command, confined, and says how it went. */
export async function runProjectCommand(
  workspace: Workspace,
  what: 'set-up' | 'check',
  command: string,
  signal: AbortSignal,
): Promise<{ passed: boolean; report: string }> {
  const subject = `The ${what} command (${command})`
  try {
    const program = { ...shell(RUN, command), env: { CI: 'true', NO_COLOR: '1' }, withTools: true }
    const { code, stdout } = await workspace.run(program, { timeoutMs: LONG_MS, signal })
    if (signal.aborted) return { passed: false, report: `${subject} was stopped before its end.` }
    const outcome = code === 0 ? 'passed.' : `failed with exit code ${code}.`
    return { passed: code === 0, report: `${subject} ${outcome}\n${stdout}`.trimEnd() }
  } catch (error) {
    return { passed: false, report: `${subject} failed. ${messageOf(error)}` }
  }
}
