// Workers settle who takes an issue by a comment each: the forge's first is the one that counts.
import type { Comment, Thread } from '../../gateway/api.ts'
import { NotYet, unless, type Run } from './run.ts'
import { marked, markerOf, type Site } from './site.ts'
import type { Job } from './store.ts'

type Claimed = Pick<Job, 'number' | 'labelled'>

export const ELSEWHERE =
  'Another worker has taken it. To have it claimed anew, remove its label and add it again.'

interface Claim extends Comment {
  worker: string
  /** A forge may tell only its administrators who can write. It is safer to believe the claim. */
  isDoubtful: boolean
}

/** The claims since the issue was last labelled, by those who could do the work, the first first. */
async function claimsOn(site: Site, job: Claimed): Promise<Claim[]> {
  const [repo, me] = [await site.repo(), await site.me()]
  const claims: Claim[] = []
  for (const comment of await repo.comments.list({ kind: 'issue', number: job.number })) {
    const { author, text } = comment
    const [kind, at, worker = ''] = markerOf(text)?.split(':') ?? []
    if (kind !== 'claim' || Number(at) !== job.labelled?.at) continue
    const isKnown = author === me || site.allows(author)
    const right = isKnown ? 'write' : await repo.permission(author).catch(unless('forbidden'))
    if (right !== 'none' && right !== 'read')
      claims.push({ ...comment, worker, isDoubtful: right === undefined })
  }
  return claims
}

export async function isClaimedElsewhere(site: Site, job: Claimed): Promise<boolean> {
  const [first] = await claimsOn(site, job)
  // A doubtful one must not keep the issue from getting its answer.
  return first !== undefined && !first.isDoubtful && first.worker !== site.store.worker
}

/** Returns whether the issue is this worker's. */
export async function claim(run: Run): Promise<boolean> {
  const { site, repo, job } = run
  const thread: Thread = { kind: 'issue', number: job.number }
  const key = `claim:${job.labelled?.at}:${site.store.worker}`
  const first = await run.step('claim', async () => {
    let claims = await claimsOn(site, job)
    if (!claims.length) {
      run.signal.throwIfAborted()
      await repo.comments.add(thread, marked(key, 'Postern has taken this issue.'))
      claims = await claimsOn(site, job)
    }
    const [winner] = claims
    if (!winner) throw new NotYet('The forge does not show its claim yet.', 0)
    const own = claims.find(({ worker }) => worker === site.store.worker)
    if (own && own !== winner)
      await repo.comments.edit(thread, own.id, marked(key, 'Another worker was first.'))
    return { isOwn: own === winner, author: winner.author, isDoubtful: winner.isDoubtful }
  })
  if (first.isDoubtful) {
    const cure = 'If that is no worker of yours, remove the label and add it again.'
    await run.tell('doubt', `it is left to ${first.author}, who has claimed it. ${cure}`)
  }
  return first.isOwn
}
