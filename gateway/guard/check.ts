// The project's commands, when a plugin asks for them.
import { aborted } from 'node:util'
import type { Checked, Checking } from '../chat/contract.ts'
import type { Runners } from '../chat/runners.ts'
import type { Speaker } from '../chat/turns.ts'
import { runProjectCommand } from '../project/commands.ts'
import { whyNot, type PermitParts } from './permit.ts'

export type CheckParts = PermitParts & { runners: Runners }

export async function prepare(
  { runners }: CheckParts,
  chat: string,
  speaker: Speaker,
  signal: AbortSignal,
): Promise<boolean> {
  const runner = runners.of(chat)
  const isReady = await runner.errand(async (stop) => {
    try {
      await runner.seat.setUp(speaker, AbortSignal.any([stop, signal]))
    } catch (error) {
      if (!stop.aborted) throw error
    }
    return !stop.aborted
  })
  await unlessShuttingDown(runners, signal)
  return isReady
}

export async function check(
  parts: CheckParts,
  chat: string,
  speaker: Speaker,
  { signal, command: given }: Checking,
): Promise<Checked | undefined> {
  const { furnisher, journal, runners } = parts
  const workspace = await runners.of(chat).seat.workspace()
  const command = given ?? furnisher.projectOf(workspace)?.check
  if (!command) return undefined
  // No agent may have started here yet.
  if (!(await prepare(parts, chat, speaker, signal)))
    return { state: 'stopped', report: 'The workspace’s set-up was stopped.' }
  // No turn begins while its card waits, so what runs is what was asked about.
  const checked = await runners.of(chat).errand<Checked | undefined>(async (stop) => {
    const ending = AbortSignal.any([stop, signal])
    const refusal = await whyNot(parts, { chat, speaker, about: 'check', command }, ending)
    signal.throwIfAborted()
    if (runners.stopped) return undefined
    if (refusal) {
      journal.say(chat, 'warning', refusal)
      return { state: 'stopped', report: refusal }
    }
    journal.say(chat, 'info', `Running ${command}`)
    const { passed, report } = await runProjectCommand(workspace, 'check', command, ending)
    signal.throwIfAborted()
    journal.say(chat, passed ? 'info' : 'error', report)
    return { state: stop.aborted ? 'stopped' : passed ? 'passed' : 'failed', report }
  })
  await unlessShuttingDown(runners, signal)
  return checked
}

/** A shutdown is no verdict: the plugin is stopped next, and asks again after the next start. */
async function unlessShuttingDown(runners: Runners, signal: AbortSignal): Promise<void> {
  if (runners.stopped) await aborted(signal, runners)
  signal.throwIfAborted()
}
