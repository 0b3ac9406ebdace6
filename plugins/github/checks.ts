// GitHub has two kinds: check runs, which its own Actions make, and the older commit statuses.
import type { CommitCheck, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const PASSING = ['success', 'neutral', 'skipped']
const RUN = 'run-'

interface Job {
  id: number
  name: string
  status: string
  conclusion: string | null
  html_url: string | null
}

interface Run extends Job {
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
  /** A fine-grained token may not read check runs. Those of Actions are its jobs, by the same ids. */
  async function jobsOn(commit: string): Promise<Job[]> {
    const path = `${at}/actions/runs`
    const jobs: Job[] = []
    for (const run of await rest.all<Job>(path, { head_sha: commit }, 'workflow_runs')) {
      const found = await rest.all<Job>(`${path}/${run.id}/jobs`, { filter: 'latest' }, 'jobs')
      jobs.push(...(found.length ? found : [run]))
    }
    return jobs
  }

  async function reportOf(id: string): Promise<{ isJob: boolean; text: string }> {
    const { output, app } = await rest.get<Run>(`${at}/check-runs/${id}`)
    const notes = await rest.get<Annotation[]>(`${at}/check-runs/${id}/annotations`)
    const lines = notes.map(({ path, start_line: line, message }) => `${path}:${line}: ${message}`)
    const text = kit.paragraphs(output.title, output.summary, output.text, lines.join('\n'))
    return { isJob: app?.slug === 'github-actions', text }
  }

  return {
    async list(commit) {
      const path = `${at}/commits/${kit.segment(commit)}`
      const reading = rest.all<Run>(`${path}/check-runs`, { filter: 'latest' }, 'check_runs')
      const runs = (await kit.unless(['forbidden'], reading)) ?? (await jobsOn(commit))
      const statuses = await rest.all<Status>(`${path}/status`, {}, 'statuses')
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
