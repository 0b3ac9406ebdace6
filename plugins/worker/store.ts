import { newId, type Checked, type Host, type Issue } from '../../gateway/api.ts'
import type { Choice, Phase } from './settings.ts'
import type { Spent, State, TaskKind } from './shapes.ts'

const MIGRATIONS = [
  `CREATE TABLE jobs (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE notes (key TEXT PRIMARY KEY, json TEXT NOT NULL)`,
]

/** A comment that the agent may read. */
export interface Remark {
  id: string
  author: string
  text: string
  where?: string
}

/** What is to be done next for a job. */
export interface Order {
  kind: TaskKind
  /** Why, in words for people. */
  reason?: string
  remarks?: Remark[]
  /** Whether an update merges the base. */
  withBase?: boolean
}

export interface Task extends Order {
  id: string
  /** The result of each step that has ended, by its name. */
  steps: Record<string, { result?: unknown }>
  /** The chat that it is using now. */
  chat?: string
  failures: number
  notBefore?: number
}

/** An issue, a milestone or a recurring scan, from when the worker first sees it. */
export interface Job {
  id: string
  repo: string
  /** Unique in its repository: `issue-12`, `milestone-3` or `scan-docs`. */
  name: string
  kind: 'issue' | 'milestone' | 'scan'
  number: number
  /** An issue's words are those that it had when it was labelled. */
  title: string
  text: string
  url?: string
  author?: string
  labelled?: { by: string; at: number }
  labels: string[]
  milestone?: Issue['milestone']
  createdAt: number
  changedAt: number

  state: State
  note?: string
  task?: Task
  /** Whether a task has begun, after which its labels and milestone no longer count. */
  begun?: boolean
  /** Whether `needs-human` is known to be on it, so that its removal means something. */
  flagged?: boolean

  chat?: string
  /** What the worker last chose in that chat. What a person chooses there stays. */
  chosen?: Choice
  branch?: string
  base?: string
  /** The branch's latest commit that the worker knows of, and the base's that it has merged. */
  head?: string
  merged?: string
  pushedAt?: number
  /** The check of `head`. */
  checked?: Checked
  /** The agent's description of the change. */
  summary?: string
  /** The changes in its chat that no commit could hold. */
  left?: string[]
  plan?: string
  pull?: { number: number; url: string }
  /** Its merge into a milestone's branch, while the checks of that are awaited. */
  landing?: { commit: string; at: number }
  /** What broke when it last landed there. */
  setback?: string
  /** A milestone's issues that have landed, and how many of them its pull request names. */
  landed: { number: number; title: string }[]
  proposed?: number

  /** The comments that have been acted on. */
  heard: string[]
  /** Those that were left out for an edit, and whose authors have been told. */
  doubted?: string[]
  tries: { checks: number; conflicts: number }
  usage: Spent[]
}

export type NewJob = Pick<Job, 'repo' | 'name' | 'kind' | 'title' | 'state'> & Partial<Job>

export const ENDED: State[] = ['done', 'dropped', 'refused', 'held']

export function isLive({ state }: Job): boolean {
  return !ENDED.includes(state) && state !== 'elsewhere'
}

export function spend(job: Job, phase: Phase, agent: string, credits: number, ms: number): void {
  let spent = job.usage.find((each) => each.phase === phase && each.agent === agent)
  if (!spent) job.usage.push((spent = { phase, agent, turns: 0, credits: 0, ms: 0 }))
  spent.turns++
  spent.credits += credits
  spent.ms += ms
}

/** Jobs are shared objects: change one, then `save` it. */
export class Store {
  /** Tells this worker's claims from another's, even under the same token. */
  readonly worker: string
  private readonly db: ReturnType<Host['database']>
  private readonly jobs = new Map<string, Job>()

  constructor(host: Host) {
    this.db = host.database(MIGRATIONS)
    for (const { json } of this.db.all<{ json: string }>('SELECT json FROM jobs')) {
      const job = JSON.parse(json) as Job
      this.jobs.set(`${job.repo} ${job.name}`, job)
    }
    this.worker = this.noted('worker') ?? newId()
    this.note('worker', this.worker)
  }

  all(repo?: string): Job[] {
    return [...this.jobs.values()].filter((job) => !repo || job.repo === repo)
  }

  find(repo: string, name: string): Job | undefined {
    return this.jobs.get(`${repo} ${name}`)
  }

  /** It takes the place of any that has its name. */
  add(given: NewJob): Job {
    const job: Job = {
      id: this.find(given.repo, given.name)?.id ?? newId(6),
      number: 0,
      text: '',
      labels: [],
      createdAt: Date.now(),
      changedAt: 0,
      landed: [],
      heard: [],
      tries: { checks: 0, conflicts: 0 },
      usage: [],
      ...given,
    }
    this.jobs.set(`${job.repo} ${job.name}`, job)
    this.save(job)
    return job
  }

  save(job: Job, changes: Partial<Job> = {}): void {
    if (this.find(job.repo, job.name) !== job) return
    Object.assign(job, changes, { changedAt: Date.now() })
    this.db.run('REPLACE INTO jobs VALUES (?, ?)', job.id, JSON.stringify(job))
  }

  /** Gives a job its next task, or none, in one write with any other changes. */
  assign(job: Job, order: Order | undefined, changes: Partial<Job> = {}): void {
    this.save(job, { ...changes, task: order && taskOf(order) })
  }

  remove(job: Job): void {
    this.jobs.delete(`${job.repo} ${job.name}`)
    this.db.run('DELETE FROM jobs WHERE id = ?', job.id)
  }

  noted<Value>(key: string): Value | undefined {
    const row = this.db.get<{ json: string }>('SELECT json FROM notes WHERE key = ?', key)
    return row && (JSON.parse(row.json) as Value)
  }

  note(key: string, value: string | number | string[]): void {
    this.db.run('REPLACE INTO notes VALUES (?, ?)', key, JSON.stringify(value))
  }
}

export function taskOf(order: Order): Task {
  return { ...order, id: newId(), steps: {}, failures: 0 }
}
