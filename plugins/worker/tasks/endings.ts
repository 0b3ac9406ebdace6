// The ways in which work on a job ends, or is handed to a person. None of them needs the agent.
import { harmless } from '../../../gateway/api.ts'
import { archive } from '../chats.ts'
import { unless, type Outcome, type Run } from '../run.ts'
import { NEEDS_HUMAN, threadsOf } from '../site.ts'
import { noteLanded } from './milestone.ts'

/** Says why an issue is not taken. All workers use one key, so that only one of them says it. */
export async function refuse(run: Run): Promise<Outcome> {
  const { job, task } = run
  const key = `refused:${job.labelled?.at}`
  await run.post('reply', { kind: 'issue', number: job.number }, task.reason ?? '', key)
  return { note: task.reason, failed: true }
}

/** Says why an edited comment is not acted on. */
export async function doubt(run: Run): Promise<Outcome> {
  const { job, task } = run
  const { remarks = [] } = task
  await run.note('doubted', { doubted: [...(job.doubted ?? []), ...remarks.map(({ id }) => id)] })
  const authors = harmless([...new Set(remarks.map(({ author }) => author))].join(' and '))
  const text = `A comment by ${authors} has been edited, perhaps by someone who is not allowed, so Postern has left it out. If it is right as it stands, give it a thumbs-up or write it anew.`
  for (const thread of threadsOf(job).slice(-1)) await run.post('reply', thread, text)
  return {}
}

export async function pause({ task }: Run): Promise<Outcome> {
  return { state: 'help', flagged: true, note: task.reason }
}

export async function drop(run: Run): Promise<Outcome> {
  const { job, task } = run
  const left = job.pull ? ' Its branch is left as it is.' : ''
  if (job.begun) await run.tell('told', `the worker has stopped. ${task.reason}${left}`)
  return { state: 'dropped', note: task.reason, failed: true }
}

/** After a merge. */
export async function finish(run: Run): Promise<Outcome> {
  const { host, repo, job } = run
  await run.step('clean', async () => {
    // What has been pushed since the merge exists nowhere else.
    const { head, branch } = await repo.pulls.get(job.pull?.number ?? 0)
    if ((await repo.branches.head(branch)) === head)
      await repo.branches.delete(branch).catch(unless('forbidden', 'refused'))
  })
  if (job.landing) await noteLanded(run)
  if (job.kind === 'milestone') {
    await run.step('close', async () => {
      const open = await repo.issues.list({ milestone: job.number })
      if (!open.length) await repo.milestones.close(job.number)
    })
  }
  archive(host, job.chat)
  return { state: 'done', note: job.landing ? `It has landed on ${job.base}.` : 'It was merged.' }
}

export async function handOver(run: Run, reason: string, details: string): Promise<Outcome> {
  const { repo, job } = run
  const threads = threadsOf(job)
  const [labelled, latest] = [threads[0], threads.at(-1)]
  await run.tell('help:told', `it needs you. ${reason}`)
  if (!labelled || !latest)
    return { state: job.kind === 'scan' ? 'dropped' : 'help', note: reason, failed: true }

  // A forge that takes neither must not keep the job from coming to rest.
  const refused = unless('gone', 'forbidden', 'refused')
  const how = `To have Postern go on, remove the label \`${NEEDS_HUMAN}\` from this ${labelled.kind === latest.kind ? 'page' : 'pull request’s issue'}.`
  const text = [harmless(reason), details, how].filter(Boolean).join('\n\n')
  await run.post('help:reply', latest, text).catch(refused)
  const flagged = await run.step('help:label', () =>
    repo.labels.add(labelled, NEEDS_HUMAN).then(() => true, refused),
  )
  return { state: 'help', flagged, note: reason, failed: true }
}
