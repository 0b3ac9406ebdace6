// GitHub has two kinds: check runs, which its own Actions make, and the older commit statuses.
import type { CommitCheck, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const PASSING = ['success', 'neutral', 'skipped']
const ACTIONS = 'github-actions'
const RUN = 'run-'

interface Job {
  id: number
  name: string
  status: string
  conclusion: string | null
  html_url: string | null
}

interface WorkflowRun extends Job {
  workflow_id: number
  event: string
  check_suite_id: number
}

interface Run extends Job {
  check_suite: { id: number } | null
  app: { slug?: string } | null
  output: Record<'title' | 'summary' | 'text', string | null>
}

interface Status {
  id: number
  context: string
  state: string
  description: string | null
  target_url: string | null
}

interface Annotation {
  path: string
  start_line: number
  message: string | null
}

export function checksOf({ rest, at }: ReposApi): Repo['checks'] {
  const workflowsOn = (commit: string): Promise<WorkflowRun[]> =>
    rest.all(`${at}/actions/runs`, { head_sha: commit }, 'workflow_runs')

  /** A fine-grained token may not read check runs. Those of Actions are its jobs, by the same ids. */
  async function jobsOn(commit: string): Promise<Job[]> {
    const jobs: Job[] = []
    const all = await workflowsOn(commit)
    for (const run of all.filter((each) => !isSuperseded(each, all))) {
      const path = `${at}/actions/runs/${run.id}/jobs`
      const found = await rest.all<Job>(path, { filter: 'latest' }, 'jobs')
      jobs.push(...(found.length ? found : [run]))
    }
    return jobs
  }

  /** `latest` holds only within a suite, and each run of a workflow is a suite of its own. */
  async function runsOn(commit: string): Promise<Run[]> {
    const path = `${at}/commits/${kit.segment(commit)}/check-runs`
    const runs = await rest.all<Run>(path, { filter: 'latest' }, 'check_runs')
    if (!runs.some(({ app }) => app?.slug === ACTIONS)) return runs
    const all = (await kit.unless(['forbidden'], workflowsOn(commit))) ?? []
    const former = all.filter((each) => isSuperseded(each, all)).map((each) => each.check_suite_id)
    return runs.filter(({ check_suite: suite }) => !suite || !former.includes(suite.id))
  }

  async function reportOf(id: string): Promise<{ isJob: boolean; text: string }> {
    const { output, app } = await rest.get<Run>(`${at}/check-runs/${id}`)
    const notes = await rest.get<Annotation[]>(`${at}/check-runs/${id}/annotations`)
    const lines = notes.map(({ path, start_line: line, message }) => `${path}:${line}: ${message}`)
    const text = kit.paragraphs(output.title, output.summary, output.text, lines.join('\n'))
    return { isJob: app?.slug === ACTIONS, text }
  }

  return {
    async list(commit) {
      const runs = (await kit.unless(['forbidden'], runsOn(commit))) ?? (await jobsOn(commit))
      const path = `${at}/commits/${kit.segment(commit)}/status`
      const statuses = await rest.all<Status>(path, {}, 'statuses')
      return [...runs.map(fromJob), ...statuses.map(fromStatus)]
    },

    async output(_, check) {
      if (!check.id.startsWith(RUN)) return check.summary
      const id = kit.segment(check.id.slice(RUN.length))
      const { isJob = true, text } = (await kit.unless(['forbidden'], reportOf(id))) ?? {}
      const log = isJob ? await kit.ifKept(rest.tail(`${at}/actions/jobs/${id}/logs`)) : ''
      return kit.paragraphs(text, log)
    },
  }
}

/** A commit keeps the runs that were cancelled for a later one, or failed before a title's edit. */
function isSuperseded(
  { id, workflow_id: workflow, event }: WorkflowRun,
  all: WorkflowRun[],
): boolean {
  return all.some((each) => each.workflow_id === workflow && each.event === event && each.id > id)
}

function fromJob({
  id,
  name,
  status,
  conclusion,
  output,
  html_url: url,
}: Job & Partial<Run>): CommitCheck {
  const ended = PASSING.includes(conclusion ?? '') ? 'passed' : 'failed'
  return {
    id: RUN + id,
    name,
    state: status === 'completed' ? ended : 'pending',
    summary: output?.title ?? conclusion ?? '',
    url: url ?? undefined,
  }
}

function fromStatus({ id, context, state, description, target_url: url }: Status): CommitCheck {
  const ended = state === 'success' ? 'passed' : 'failed'
  return {
    id: String(id),
    name: context,
    state: state === 'pending' ? 'pending' : ended,
    summary: description ?? '',
    url: url ?? undefined,
  }
}
