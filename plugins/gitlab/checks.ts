import type { CommitCheck, Repo } from '../../gateway/api.ts'
import { kit, type Project } from './project.ts'

interface Status {
  id: number
  name: string
  status: string
  allow_failure: boolean
  description: string | null
  target_url: string | null
}

interface MergeRequest {
  iid: number
  state: string
  sha: string | null
  /** Not in a list. */
  head_pipeline?: { sha: string } | null
}

export function checksOf({ rest, at }: Project): Repo['checks'] {
  const pathOf = (commit: string): string => `${at}/repository/commits/${kit.segment(commit)}`

  /** A pipeline for merged results runs on a trial merge, and leaves no status on the commit. */
  async function trialMergeOf(commit: string): Promise<string | undefined> {
    const holders = await rest.all<MergeRequest>(`${pathOf(commit)}/merge_requests`)
    const open = holders.find(({ state, sha }) => state === 'opened' && sha === commit)
    const whole = open && (await rest.get<MergeRequest>(`${at}/merge_requests/${open.iid}`))
    const tried = whole?.head_pipeline?.sha
    if (!tried || tried === commit) return undefined
    // It may still be that of an earlier push.
    const found = await kit.unless(['gone'], rest.get<{ parent_ids: string[] }>(pathOf(tried)))
    return found?.parent_ids.includes(commit) ? tried : undefined
  }

  return {
    async list(commit) {
      const all = await rest.all<Status>(`${pathOf(commit)}/statuses`)
      const trial = await trialMergeOf(commit)
      if (trial) all.push(...(await rest.all<Status>(`${pathOf(trial)}/statuses`)))
      all.sort((one, other) => one.id - other.id)
      // A commit can have had several pipelines, each with its own run of a job.
      return [...new Map(all.map((raw) => [raw.name, checkOf(raw)])).values()]
    },
    // A job's status has the job's id. Any other has no log.
    output: async (_, { id, summary }) =>
      kit.paragraphs(summary, await kit.ifKept(rest.tail(`${at}/jobs/${kit.segment(id)}/trace`))),
  }
}

function checkOf(raw: Status): CommitCheck {
  const { id, name, status, description, target_url: url } = raw
  const hasEnded = ['success', 'skipped', 'failed', 'canceled'].includes(status)
  const isBad = ['failed', 'canceled'].includes(status) && !raw.allow_failure
  const isOptional = status === 'manual' && raw.allow_failure
  const state = isBad ? 'failed' : hasEnded || isOptional ? 'passed' : 'pending'
  return { id: String(id), name, state, summary: description ?? '', url: url ?? undefined }
}
