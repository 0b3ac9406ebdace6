// GitHub has two kinds: check runs, which its own Actions make, and the older commit statuses.
import type { CommitCheck, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const PASSING = ['success', 'neutral', 'skipped']
const RUN = 'run-'

interface Run {
  id: number
  name: string
  status: string
  conclusion: string | null
  html_url: string | null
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
  return {
    async list(commit) {
      const path = `${at}/commits/${kit.segment(commit)}`
      const runs = await rest.all<Run>(`${path}/check-runs`, { filter: 'latest' }, 'check_runs')
      const statuses = await rest.all<Status>(`${path}/status`, {}, 'statuses')
      return [...runs.map(fromRun), ...statuses.map(fromStatus)]
    },

    async output(_, check) {
      if (!check.id.startsWith(RUN)) return check.summary
      const id = kit.segment(check.id.slice(RUN.length))
      const { output, app } = await rest.get<Run>(`${at}/check-runs/${id}`)
      const notes = await rest.get<Annotation[]>(`${at}/check-runs/${id}/annotations`)
      const isJob = app?.slug === 'github-actions'
      return kit.paragraphs(
        output.title,
        output.summary,
        output.text,
        notes
          .map(({ path, start_line: line, message }) => `${path}:${line}: ${message}`)
          .join('\n'),
        isJob ? await kit.ifKept(rest.tail(`${at}/actions/jobs/${id}/logs`)) : undefined,
      )
    },
  }
}

function fromRun({ id, name, status, conclusion, output, html_url: url }: Run): CommitCheck {
  const ended = PASSING.includes(conclusion ?? '') ? 'passed' : 'failed'
  return {
    id: RUN + id,
    name,
    state: status === 'completed' ? ended : 'pending',
    summary: output.title ?? conclusion ?? '',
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
