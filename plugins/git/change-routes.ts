import { z } from 'zod'
import {
  idOf,
  oneLine,
  patchShape,
  route,
  shownPatch,
  type Host,
  type Route,
} from '../../gateway/api.ts'
import { commit, diffOf, discard, stage, unstage } from './changes.ts'
import { resolve, showConflict } from './conflicts.ts'
import type { Desk } from './desk.ts'
import { draftQuestion, messageIn } from './draft.ts'
import { sides } from './markers.ts'
import {
  find,
  fileIdOf,
  isStaged,
  isUnstaged,
  named,
  nameOf,
  operations,
  readStatus,
  type Entry,
} from './status.ts'

const LISTED_FILES = 1000
const DRAFT_MS = 10 * 60_000
const WORDS: Record<string, string> = { A: 'new', '?': 'new', D: 'deleted', U: 'conflict' }

const file = z.string().max(20_000).describe('Its `id` in the status')
const oneOrAll = z.strictObject({ file: file.optional() })
const listing = z.object({
  count: z.number(),
  files: z.array(z.object({ id: z.string(), path: z.string(), change: z.string() })),
})
const conflict = z.object({
  path: z.string(),
  stamp: z.string(),
  has: z.object({ ours: z.boolean(), theirs: z.boolean() }),
  whole: z.enum(['deleted', 'binary', 'large', 'unclear', 'unmarked']).optional(),
  hunks: z.array(
    z.object({
      line: z.number(),
      above: z.string(),
      ours: z.string(),
      theirs: z.string(),
      below: z.string(),
    }),
  ),
})

export function changeRoutes({ work, signal }: Host, desk: Desk): Route[] {
  return [
    route({
      name: 'GET /api/chats/:id/git',
      summary: 'The branch and the changed files. A plain folder has no `status`',
      returns: z.object({
        source: z.enum(['none', 'folder', 'copy', 'direct']),
        status: z
          .object({
            branch: z.string().nullable(),
            commit: z.string().nullable(),
            operation: z.enum(operations).nullable(),
            conflicts: listing,
            staged: listing,
            unstaged: listing,
          })
          .optional(),
      }),
      async handle(request) {
        const source = await work.source(idOf(request))
        if (source === 'folder') return { source }
        const { entries, ...head } = await readStatus(await desk.open(request))
        const status = {
          ...head,
          conflicts: listed(entries.filter(isConflict), () => 'U'),
          staged: listed(entries.filter(isStaged), (entry) => entry.staged),
          unstaged: listed(entries.filter(isUnstaged), (entry) => entry.unstaged),
        }
        return { source, status }
      },
    }),
    route({
      name: 'GET /api/chats/:id/git/patch',
      summary: 'What is staged of a file, or what is not',
      query: z.object({ file, side: z.enum(['staged', 'unstaged']).default('unstaged') }),
      returns: patchShape,
      async handle(request) {
        const [repository, staged] = [await desk.open(request), request.query.side === 'staged']
        const { entries } = await readStatus(repository)
        const entry = find(entries.filter(staged ? isStaged : isUnstaged), request.query.file)
        if (!entry || entry.path.endsWith('/')) return { patch: '', binary: false, cut: false }
        return shownPatch(await diffOf(repository, entry, staged))
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/stage',
      summary: 'Stages a file, or else all',
      body: oneOrAll,
      handle: (request, _, person) =>
        desk.change(request, person, (repository) => stage(repository, request.body.file)),
    }),
    route({
      name: 'POST /api/chats/:id/git/unstage',
      summary: 'Unstages a file, or else all',
      body: oneOrAll,
      handle: (request, _, person) =>
        desk.change(request, person, (repository) => unstage(repository, request.body.file)),
    }),
    route({
      name: 'POST /api/chats/:id/git/discard',
      summary: 'Drops for good what is not staged of a file. A new file is deleted',
      body: z.strictObject({ file }),
      handle: (request, _, person) =>
        desk.change(request, person, async (repository) => {
          return `discarded the unstaged changes to ${await discard(repository, request.body.file)}`
        }),
    }),
    route({
      name: 'POST /api/chats/:id/git/draft',
      summary: 'Asks the agent for a commit message, in a turn with the trust `ask`',
      body: z.strictObject({}),
      returns: z.object({ message: z.string() }),
      async handle(request, _, person) {
        const question = await draftQuestion(await desk.open(request))
        const until = AbortSignal.any([signal, AbortSignal.timeout(DRAFT_MS)])
        return { message: messageIn(await work.ask(idOf(request), person, question, until)) }
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/commit',
      summary: 'Commits what is staged. No hook runs',
      body: z.strictObject({ message: z.string().trim().min(1).max(100_000) }),
      handle: (request, _, person) =>
        desk.change(request, person, async (repository) => {
          await commit(repository, request.body.message)
          return `committed “${oneLine(request.body.message, 100)}”`
        }),
    }),
    route({
      name: 'GET /api/chats/:id/git/conflict',
      summary: "A file's conflict, if it has one",
      query: z.object({ file }),
      returns: z.object({ conflict: conflict.optional() }),
      async handle(request) {
        const repository = await desk.open(request)
        const { entries } = await readStatus(repository)
        const entry = find(entries.filter(isConflict), request.query.file)
        return { conflict: entry && (await showConflict(repository, entry)) }
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/resolve',
      summary: 'Takes a side for each hunk, or for the whole file, and stages it',
      body: z.strictObject({
        file,
        stamp: z.string(),
        take: z.union([z.array(z.enum(sides)), z.enum(['ours', 'theirs', 'as-is'])]),
      }),
      handle: (request, _, person) =>
        desk.change(request, person, async (repository) => {
          const { file: id, stamp, take } = request.body
          const entry = named((await readStatus(repository)).entries.filter(isConflict), id)
          await resolve(repository, entry, stamp, take)
          return `resolved the conflict in ${nameOf(entry)}`
        }),
    }),
  ]
}

function isConflict(entry: Entry): boolean {
  return entry.conflict !== undefined
}

function listed(entries: Entry[], letterOf: (entry: Entry) => string): z.infer<typeof listing> {
  const files = entries.slice(0, LISTED_FILES).map((entry) => ({
    id: fileIdOf(entry),
    path: nameOf(entry),
    change: WORDS[letterOf(entry)] ?? 'changed',
  }))
  return { count: entries.length, files }
}
