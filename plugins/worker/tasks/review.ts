// What an open pull request can call for.
import { harmless, harmlessOutput } from '../../../gateway/api.ts'
import { ask } from '../agent.ts'
import { Branch } from '../branch.ts'
import { ownChat } from '../chats.ts'
import { prompts } from '../prompts.ts'
import { reply, reportPush, requirePassed } from '../pull.ts'
import { NeedsHelp, type Outcome, type Run } from '../run.ts'

const MOST_CHECKS = 8
const OUTPUT_CHARS = 12_000

/** The job's chat, with all that its branch has on the forge. */
export async function resume(run: Run): Promise<{ chat: string; branch: Branch }> {
  const chat = await ownChat(run, run.job.branch ?? '', 'fix')
  const branch = new Branch(run, chat)
  await branch.catchUp('own')
  return { chat, branch }
}

export async function feedback(run: Run): Promise<Outcome> {
  const { job } = run
  const { remarks = [] } = run.task
  const { chat, branch } = await resume(run)
  const answer = await ask(run, 'fix', { chat, phase: 'fix' }, prompts.feedback(job, remarks))
  const isPushed = await branch.deliver('Act on feedback')
  const words = harmless(answer)
  await (isPushed ? reportPush(run, words) : reply(run, `${words}\n\nNothing has been changed.`))
  const heard = [...job.heard, ...remarks.map(({ id }) => id)]
  await run.note('heard', { heard })
  if (isPushed) requirePassed(job)
  return {}
}

export async function checks(run: Run): Promise<Outcome> {
  const { job } = run
  const outputs = await failedChecks(run, job.head ?? '')
  if (!outputs.length) return {}
  const names = harmlessOutput(outputs.map((each) => each.split('\n')[0]).join('\n'))
  if (!(await run.takeTry('try', 'checks')))
    throw new NeedsHelp('Its checks still fail, and its tries are used up.', names)
  const { chat, branch } = await resume(run)
  const answer = harmless(await ask(run, 'fix', { chat, phase: 'fix' }, prompts.checks(outputs)))
  if (!(await branch.deliver('Mend failed checks')))
    throw new NeedsHelp('Its checks fail, and the agent found nothing to change.', answer)
  await reportPush(run, answer)
  requirePassed(job)
  return {}
}

/** Takes in what others have pushed, or done in its chat, and merges the base if that is due. */
export async function update(run: Run): Promise<Outcome> {
  const { job } = run
  const { base = '' } = job
  const { withBase = false } = run.task
  const isOver = async (): Promise<boolean> =>
    job.pull !== undefined && (await run.repo.pulls.get(job.pull.number)).state !== 'open'
  if (await run.step('over', isOver)) return {}
  const { branch } = await resume(run)
  const hadConflicts = withBase && (await branch.merge('base', base))
  const merged = withBase ? await branch.tip(base) : job.merged
  const isPushed = await branch.deliver(withBase ? `Merge ${base}` : 'Add further changes')
  if (hadConflicts && !(await branch.holds(base)))
    throw new NeedsHelp(`It conflicts with ${base}, and the agent gave the merge up.`)
  if (hadConflicts && job.pull)
    await reportPush(run, `It conflicted with \`${base}\`, which has now been merged in.`)
  if (isPushed) requirePassed(job)
  return { merged }
}

/** Each begins with a line that names it. */
export function failedChecks(run: Run, commit: string): Promise<string[]> {
  const { repo } = run
  return run.step('outputs', async () => {
    const failed = (await repo.checks.list(commit)).filter(({ state }) => state === 'failed')
    return Array.fromAsync(
      failed.slice(0, MOST_CHECKS),
      async (check) =>
        `${check.name}\n${(await repo.checks.output(commit, check)).slice(-OUTPUT_CHARS)}`,
    )
  })
}
