// The three things that an issue can ask for: a change, an answer or a plan.
import { harmless, type Thread } from '../../../gateway/api.ts'
import { ask } from '../agent.ts'
import { Branch, branchFor } from '../branch.ts'
import { archive, openChat, ownChat } from '../chats.ts'
import { claim, ELSEWHERE } from '../claim.ts'
import { file, proposedIn } from '../filing.ts'
import { MOST_PARTS, prompts } from '../prompts.ts'
import { costOf, openPull, requirePassed } from '../pull.ts'
import { NeedsHelp, type Outcome, type Run } from '../run.ts'
import { has } from '../site.ts'
import type { Remark } from '../store.ts'
import { isMilestoneElsewhere, milestoneBranch } from './milestone.ts'

const PART_LABEL = 'postern-plan'

interface Start {
  base: string
  remarks: Remark[]
  thread: Thread
}

/** Claims the issue and gathers what is known of it, before `rest` takes over. */
function claiming(
  rest: (run: Run, start: Start) => Promise<Outcome>,
): (run: Run) => Promise<Outcome> {
  return async (run) => {
    const { site, repo, job, task } = run
    const isInMilestone = task.kind === 'work' && job.milestone !== undefined
    if ((isInMilestone && (await isMilestoneElsewhere(run))) || !(await claim(run)))
      return { state: 'elsewhere', note: ELSEWHERE }
    const base = isInMilestone
      ? await milestoneBranch(run)
      : await run.step('base', async () => (await repo.about()).defaultBranch)
    // With those that have been heard before, since the chat may be new, or its agent another.
    const remarks = await run.step(
      'remarks',
      async () => (await site.remarks({ ...job, heard: [], pull: undefined })).remarks,
    )
    const start = { base, remarks, thread: { kind: 'issue', number: job.number } } as const
    if (
      task.kind !== 'question' &&
      (await run.step('quorum', () => has(job, 'quorum') && !job.plan))
    )
      await holdQuorum(run, start)
    const outcome = await rest(run, start)
    return { ...outcome, heard: [...new Set([...job.heard, ...remarks.map(({ id }) => id)])] }
  }
}

export const work = claiming(async (run, start) => {
  const { job } = run
  const { base, remarks } = start
  const { branch: name, pull } = await run.step(
    'branch',
    () => (job.branch ? { branch: job.branch, pull: job.pull } : branchFor(run.repo, job.name)),
    (found) => ({ ...found, base }),
  )
  const from = await run.step('from', () => ((pull ?? job.pushedAt) ? name : base))
  const chat = await ownChat(run, from, 'work')
  const branch = new Branch(run, chat)
  const parent = await run.step(
    'head',
    () => job.head ?? branch.tip(from),
    (head) => ({ head }),
  )

  const summary = await ask(run, 'work', { chat, phase: 'work' }, prompts.work(job, remarks))
  const message = `${job.title} (#${job.number})`
  const commit = await branch.seal('first', parent, message)
  if (!(await branch.differs('differs', commit))) return askBack(run, start, summary)
  await run.note('summary', { summary })
  await branch.deliver(message)
  await openPull(run)
  requirePassed(job)
  if (!job.milestone) await run.tell('told', `its pull request is ready (${costOf(job)}).`)
  return { state: 'review' }
})

export const question = claiming(async (run, { base, remarks, thread }) => {
  const chat = await ownChat(run, base, 'answer')
  const answer = await ask(
    run,
    'answer',
    { chat, phase: 'answer' },
    prompts.question(run.job, remarks),
  )
  await run.post('reply', thread, wordsOf(answer))
  return { state: 'asked' }
})

export const planning = claiming(async (run, start) => {
  const { host, site, job } = run
  const chat = await ownChat(run, start.base, 'plan')
  const answer = await ask(
    run,
    'plan',
    { chat, phase: 'plan' },
    prompts.planning(job, start.remarks),
  )
  const parts = proposedIn(answer)
  if (!parts?.length) return askBack(run, start, answer)
  if (parts.length > MOST_PARTS)
    throw new NeedsHelp(`The plan has ${parts.length} parts, and at most ${MOST_PARTS} are filed.`)
  const numbers = await file(run, parts, {
    label: PART_LABEL,
    scope: job.name,
    preface: `Part of #${job.number}.`,
    milestone: job.milestone?.id,
  })
  const list = numbers.map((number) => `- #${number}`).join('\n')
  const how = `Add the label \`${site.settings.label}\` to those that Postern should take.`
  await run.post('reply', start.thread, `This splits into:\n\n${list}\n\n${how}`)
  archive(host, chat)
  return {
    state: 'done',
    note: `It was split into ${numbers.map((each) => `#${each}`).join(', ')}.`,
  }
})

async function askBack(run: Run, { thread }: Start, answer: string): Promise<Outcome> {
  await run.post(
    'reply',
    thread,
    `${wordsOf(answer)}\n\nNothing has been changed. Reply here to go on.`,
  )
  await run.tell('told', 'it waits for your reply.')
  return { state: 'asked' }
}

function wordsOf(answer: string): string {
  if (!answer.trim()) throw new NeedsHelp('The agent ended with no change and no answer.')
  return harmless(answer)
}

/** Each has a chat of its own, so that no draft is written in sight of the other. */
async function holdQuorum(run: Run, { base, remarks, thread }: Start): Promise<void> {
  const { host, job } = run
  async function hear(phase: 'plan' | 'rival' | 'judge', prompt: string): Promise<string> {
    const chat = await openChat(run, phase, base, phase)
    const answer = await ask(run, `quorum:${phase}`, { chat, phase }, prompt)
    archive(host, chat)
    return answer
  }
  const asked = prompts.draft(job, remarks)
  const drafts = [await hear('plan', asked), await hear('rival', asked)]
  const plan = await hear('judge', prompts.judge(job, remarks, drafts))
  await run.post('verdict', thread, `Two plans were drafted and judged.\n\n${wordsOf(plan)}`)
  await run.note('planned', { plan })
}
