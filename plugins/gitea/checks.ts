import type { CommitCheck, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const STATES: Record<string, CommitCheck['state'] | undefined> = {
  pending: 'pending',
  success: 'passed',
  skipped: 'passed',
  warning: 'passed',
}

interface Status {
  id: number
  context: string
  status: string
  description: string
  target_url: string
}

interface Job {
  id: number
  name: string
  head_sha: string
}

export function checksOf({ rest, at }: ReposApi): Repo['checks'] {
  /** The status of an Actions job is named `workflow / job (event)`, and does not hold its id. */
  async function logOf(commit: string, { name }: CommitCheck): Promise<string | undefined> {
    const path = `${at}/actions/runs`
    const runs = await rest.all<{ id: number }>(path, { head_sha: commit }, 'workflow_runs')
    for (const run of runs) {
      const jobs = await rest.all<Job>(`${path}/${run.id}/jobs`, {}, 'jobs')
      const job = jobs.find((each) => each.head_sha === commit && name.includes(`/ ${each.name} (`))
      if (job) return rest.tail(`${at}/actions/jobs/${job.id}/logs`)
    }
    return undefined
  }

  return {
    list(commit) {
      const path = `${at}/commits/${kit.segment(commit)}/status`
      return Array.fromAsync(rest.numbered<Status>(path, {}, 'statuses'), (raw) => ({
        id: String(raw.id),
        name: raw.context,
        state: STATES[raw.status] ?? 'failed',
        summary: raw.description,
        url: raw.target_url || undefined,
      }))
    },
    output: async (commit, check) =>
      kit.paragraphs(check.summary, await kit.ifKept(logOf(commit, check))),
  }
}
