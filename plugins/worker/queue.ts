// The order in which tasks are taken.
import { taskKinds, type TaskKind } from './shapes.ts'
import type { Job, Store, Task } from './store.ts'
import { milestoneOf, unlanded } from './tasks/milestone.ts'

/** They need no agent and no workspace, so they wait for no place. */
const CHORES: TaskKind[] = ['refuse', 'doubt', 'pause', 'drop', 'finish']

export type Queued = Job & { task: Task }

export function isChore({ kind }: Task): boolean {
  return CHORES.includes(kind)
}

export function hasBegun({ steps }: Task): boolean {
  return Object.keys(steps).length > 0
}

/** What has been begun comes first, then each kind in its turn, and within a kind the oldest. */
export function inOrder(jobs: Job[]): Queued[] {
  const rank = ({ task }: Queued): number => (hasBegun(task) ? -1 : taskKinds.indexOf(task.kind))
  return jobs
    .filter((job): job is Queued => job.task !== undefined)
    .sort(
      (one, other) =>
        rank(one) - rank(other) || one.createdAt - other.createdAt || one.number - other.number,
    )
}

/** Such jobs write to one branch, so they take turns. */
export function shareMilestone(one: Job, other: Job): boolean {
  const idOf = (job: Job): number | undefined =>
    job.kind === 'milestone' ? job.number : job.milestone?.id
  return idOf(one) !== undefined && idOf(one) === idOf(other)
}

/** The job of its milestone that this one has to wait for. */
export function blockerOf(store: Store, job: Queued): Job | undefined {
  if (!job.milestone || job.begun || job.task.kind !== 'work') return undefined
  const milestone = milestoneOf(store, job)
  if (milestone?.state === 'help') return milestone
  return unlanded(store, job.repo, job.milestone.id).find(
    (other) =>
      other !== job && ((other.begun && other.state !== 'elsewhere') || other.number < job.number),
  )
}
