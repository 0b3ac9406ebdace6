// The jobs as people see them.
import type { Host } from '../../gateway/api.ts'
import { blockerOf, inOrder, type Queued } from './queue.ts'
import { columns, type ShownJob, type State, type TaskKind } from './shapes.ts'
import { asks } from './site.ts'
import type { Job } from './store.ts'
import type { Worker } from './worker.ts'

const MOST_ENDED = 30

type Standing = [ShownJob['column'], string]

const DOING: Record<TaskKind, string> = {
  refuse: 'Saying why it is not taken',
  doubt: 'Saying why a comment is left out',
  pause: 'Handing over',
  drop: 'Stopping',
  finish: 'Cleaning up',
  feedback: 'Acting on feedback',
  checks: 'Mending failed checks',
  revert: 'Reverting its change',
  verify: 'Checking the milestone’s branch',
  update: 'Updating its branch',
  land: 'Landing',
  propose: 'Opening its pull request',
  question: 'Answering',
  planning: 'Planning',
  work: 'Making the change',
  scan: 'Scanning',
}

const STANDINGS: Record<State, Standing> = {
  help: ['Needs you', 'Handed over'],
  asked: ['Needs you', 'Waits for a reply'],
  held: ['Needs you', 'Not taken'],
  open: ['In review', 'Waits for its issues'],
  review: ['In review', 'Its pull request is open'],
  landing: ['In review', 'Waits for the checks of its milestone'],
  elsewhere: ['Ended', 'With another worker'],
  refused: ['Ended', 'Not taken'],
  dropped: ['Ended', 'Stopped'],
  done: ['Ended', 'Done'],
}

export function shownJobs(host: Host, worker: Worker): ShownJob[] {
  function ofTask(job: Queued): Standing {
    const doing = DOING[job.task.kind]
    if (worker.isRunning(job)) {
      const waits = host.chats.find(job.task.chat)?.state === 'needs_you'
      return waits ? ['Needs you', 'A card waits in its chat'] : ['Working', doing]
    }
    const blocker = blockerOf(worker.store, job)
    return [
      'Queued',
      blocker ? `After ${blocker.name.replace('-', ' ')}` : `Next: ${doing.toLowerCase()}`,
    ]
  }

  function shown(job: Job, [column, status]: Standing): ShownJob {
    const { id, repo, name, title, url, state, task, note, pull, usage } = job
    const chat = (host.chats.find(task?.chat) ?? host.chats.find(job.chat))?.id
    const canRetry = task ? task.failures > 0 && !worker.isRunning(job) : state === 'help'
    return {
      id,
      repo,
      name,
      title,
      url,
      state,
      task: task?.kind,
      column,
      status,
      note,
      chat,
      pull,
      usage,
      canRetry,
    }
  }

  const jobs = worker.store.all().filter(({ repo }) => worker.sites.has(repo))
  const resting = jobs
    .filter(({ task }) => !task)
    .sort((one, other) => other.changedAt - one.changedAt)
    .map((job) => [job, standingOf(job)] as const)
  const all = [...inOrder(jobs).map((job) => [job, ofTask(job)] as const), ...resting]
  return columns.flatMap((name) =>
    all
      .filter(([, [column]]) => column === name)
      .slice(0, name === 'Ended' ? MOST_ENDED : undefined)
      .map(([job, standing]) => shown(job, standing)),
  )
}

function standingOf(job: Job): Standing {
  const isAnswered = job.state === 'asked' && asks(job) === 'question'
  return isAnswered ? ['Ended', 'Answered'] : STANDINGS[job.state]
}
