// A job's pull request, and the evidence in it.
import {
  count,
  credits,
  duration,
  harmless,
  harmlessLine,
  harmlessOutput,
} from '../../gateway/api.ts'
import { NeedsHelp, type Run } from './run.ts'
import type { Job } from './store.ts'

/** Opens the pull request, or finds the one that is open. */
export async function openPull(run: Run): Promise<void> {
  const { repo, job } = run
  const { branch = '', base = '' } = job
  const words = { title: harmlessLine(job.title), text: `${aboutOf(job)}\n\n${evidenceOf(job)}` }
  await run.step(
    'pull',
    async () => {
      const found = await repo.pulls.find(branch)
      run.signal.throwIfAborted()
      // It can have been merged or closed since an earlier go opened it.
      const { number, url } = found ?? (await repo.pulls.create({ ...words, branch, base }))
      if (found?.state === 'open' && job.pull) await repo.pulls.update(number, { text: words.text })
      return { number, url }
    },
    (pull) => ({ pull }),
  )
}

/** Says on the pull request what has been pushed. Its description stays, as people may have edited it. */
export function reportPush(run: Run, text: string): Promise<void> {
  return reply(run, `${text}\n\n${evidenceOf(run.job)}`)
}

export function reply(run: Run, text: string): Promise<void> {
  return run.post('reply', { kind: 'pull', number: run.job.pull?.number ?? 0 }, text)
}

export function requirePassed({ checked }: Job): void {
  if (checked?.state === 'failed')
    throw new NeedsHelp('The project’s check still fails, and its tries are used up.')
}

export function costOf({ usage }: Job): string {
  const sum = (key: 'credits' | 'turns' | 'ms'): number =>
    usage.reduce((total, each) => total + each[key], 0)
  const agents = [...new Set(usage.map(({ agent }) => agent))].join(' and ')
  const time = duration(Math.ceil(sum('ms') / 1000))
  const spent = sum('credits') ? credits(sum('credits')) : 'no credits reported'
  return agents ? `${count(sum('turns'), 'turn')} of ${agents}, ${time}, ${spent}` : 'no turns'
}

function aboutOf({ kind, number, summary = '', landed, milestone }: Job): string {
  if (kind === 'milestone') {
    const lines = landed.map(({ number, title }) => `- #${number} ${harmless(title)}`)
    return ['These issues have landed on the milestone’s branch:', lines.join('\n')].join('\n\n')
  }
  // An issue of a milestone is closed only once that branch has passed with it.
  return `${milestone ? 'For' : 'Closes'} #${number}.\n\n${harmless(summary)}`
}

/** Only what the worker has measured itself. */
function evidenceOf(job: Job): string {
  const { checked, head = '', left = [] } = job
  const check = checked
    ? `Postern ran the project’s check on ${head}, and it **${checked.state}**.\n\n${harmlessOutput(checked.report)}`
    : `Postern ran no check on ${head}, because none is set for this project.`
  const lacks =
    left.length && `**Not pushed**, and only in its chat:\n\n${harmlessOutput(left.join('\n'))}`
  return ['### Evidence', check, lacks, `Cost so far: ${costOf(job)}.`].filter(Boolean).join('\n\n')
}
