import { setTimeout as sleep } from 'node:timers/promises'
import { ForgeError, messageOf } from '../../gateway/api.ts'
import type { Comment, Edit, RawComment, RawPull, RawReaction } from '../../gateway/api.ts'
import type { RawReview, Repo, Thread } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'
import { possibleWriters } from './people.ts'

const VERDICTS = { APPROVED: 'approved', REQUEST_CHANGES: 'changes', COMMENT: undefined } as const
/** Pull requests cannot be asked for by branch, so only this many of the closed ones are read. */
const SEARCHED = 250
const LOOKS = 5
const MERGE_TRIES = 12
const LOOK_EVERY_MS = 750
const NOT_READY = /try again later/i

interface Review extends RawReview {
  dismissed: boolean
  comments_count: number
}

interface LineComment extends RawComment {
  path: string
  position: number
  original_position: number
}

export function pullsOf(api: ReposApi): Repo['pulls'] {
  const { rest, at } = api

  /** Gitea says the same of a conflict and of one that it is still trying, so it is given time. */
  async function tried(number: number): Promise<RawPull> {
    for (let looks = 1; ; looks++) {
      const raw = await rest.get<RawPull>(`${at}/pulls/${number}`)
      if (raw.mergeable || raw.draft || raw.state !== 'open' || looks === LOOKS) return raw
      await sleep(LOOK_EVERY_MS)
    }
  }

  return {
    ...api.pulls,
    async find(branch) {
      for (const query of [{ state: 'open' }, { state: 'closed', sort: 'recentupdate' }]) {
        let closed = 0
        for await (const raw of rest.numbered<RawPull>(`${at}/pulls`, query)) {
          const pull = kit.pullOf(raw)
          if (pull.branch === branch && !pull.fromFork) return pull
          if (pull.state !== 'open' && ++closed === SEARCHED) break
        }
      }
      return undefined
    },
    async get(number) {
      const raw = await tried(number)
      const otherwise = raw.draft || raw.state !== 'open' ? 'unknown' : 'conflicts'
      return { ...kit.pullOf(raw), mergeability: raw.mergeable ? 'clean' : otherwise }
    },
    async merge(number, head, method = 'merge') {
      const fields = { Do: method, head_commit_id: head }
      for (let tries = 1; ; tries++) {
        try {
          await rest.write('POST', `${at}/pulls/${number}/merge`, fields)
          return
        } catch (error) {
          if (!NOT_READY.test(messageOf(error))) throw error
          if (tries === MERGE_TRIES)
            throw new ForgeError('refused', 'It has conflicts, or Gitea is still trying the merge.')
          await sleep(LOOK_EVERY_MS)
        }
      }
    },
  }
}

export async function commentsOn(api: ReposApi, { kind, number }: Thread): Promise<Comment[]> {
  const { rest, at } = api
  // Comments and their reactions come whole, whatever page is asked for.
  const reactions = (id: number): Promise<RawReaction[] | null> =>
    rest.get(`${at}/issues/comments/${id}/reactions`)
  let writers: Promise<string[]> | undefined
  const editOf = ({
    user,
    created_at: made,
    updated_at: at,
  }: RawComment): Promise<Edit> | undefined =>
    at === made
      ? undefined
      : (writers ??= possibleWriters(api)).then((all) => ({
          at,
          editors: [kit.loginOf(user), ...all],
        }))
  const lists = [
    await api.withThumbs(
      await rest.get<RawComment[]>(`${at}/issues/${number}/comments`),
      reactions,
      editOf,
    ),
  ]
  if (kind === 'issue') return lists.flat()

  const reviews = `${at}/pulls/${number}/reviews`
  for await (const review of rest.numbered<Review>(reviews)) {
    if (!(review.state in VERDICTS)) continue
    // An edit of a summary never shows here.
    if (!review.dismissed) lists.push(kit.reviewOf(review, VERDICTS))
    if (!review.comments_count) continue
    const lines = await rest.get<LineComment[]>(`${reviews}/${review.id}/comments`)
    lists.push(await api.withThumbs(lines, reactions, editOf, placeOf))
  }
  return kit.oldestFirst(...lists)
}

function placeOf({ path, position, original_position: former }: LineComment): Comment['place'] {
  return { path, line: position || former || undefined }
}
