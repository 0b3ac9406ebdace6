// Workers settle who takes an issue by a comment each: the forge's first is the one that counts.
import type { Comment, Thread } from '../../gateway/api.ts'
import { unless, type Run } from './run.ts'
import { marked, markerOf, type Site } from './site.ts'
import type { Job } from './store.ts'

type Claimed = Pick<Job, 'number' | 'labelled'>

export const ELSEWHERE =
  'Another worker has taken it. To have it claimed anew, remove its label and add it again.'

/** The claims since the issue was last labelled, by those who could do the work, the first first. */
async function claimsOn(site: Site, job: Claimed): Promise<(Comment & { worker: string })[]> {
  const [repo, me, claims] = [
    await site.repo(),
    await site.me(),
    [] as (Comment & { worker: string })[],
  ]
  for (const comment of await repo.comments.list({ kind: 'issue', number: job.number })) {
    const [kind, at, worker = ''] = markerOf(comment.text)?.split(':') ?? []
    if (kind !== 'claim' || Number(at) !== job.labelled?.at) continue
    // A forge may tell only its administrators. Then it is safer to believe the claim.
    const right =
      comment.author === me
        ? 'write'
        : await repo.permission(comment.author).catch(unless('forbidden'))
    if (right !== 'none' && right !== 'read') claims.push({ ...comment, worker })
  }
  return claims
}

export async function isClaimedElsewhere(site: Site, job: Claimed): Promise<boolean> {
  const [first] = await claimsOn(site, job)
  return first !== undefined && first.worker !== site.store.worker
}

/** Returns whether the issue is this worker's. */
export function claim(run: Run): Promise<boolean> {
  const { site, repo, job } = run
  const thread: Thread = { kind: 'issue', number: job.number }
  const key = `claim:${job.labelled?.at}:${site.store.worker}`
  return run.step('claim', async () => {
    let claims = await claimsOn(site, job)
    if (!claims.length) {
      run.signal.throwIfAborted()
      await repo.comments.add(thread, marked(key, 'Postern has taken this issue.'))
      claims = await claimsOn(site, job)
    }
    const own = claims.find(({ worker }) => worker === site.store.worker)
    if (own && own !== claims[0])
      await repo.comments.edit(thread, own.id, marked(key, 'Another worker was first.'))
    return own !== undefined && own === claims[0]
  })
}
