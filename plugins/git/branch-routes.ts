import { z } from 'zod'
import { idOf, Refusal, route, type Host, type Route } from '../../gateway/api.ts'
import {
  conclude,
  listBranches,
  LOG_PAGE,
  merge,
  notePush,
  readLog,
  requireName,
  switchTo,
} from './branches.ts'
import type { Desk } from './desk.ts'
import { readStatus } from './status.ts'

const branch = z.string().min(1).max(250)
const nothing = z.strictObject({})

export function branchRoutes(host: Host, desk: Desk): Route[] {
  return [
    route({
      name: 'GET /api/chats/:id/git/branches',
      summary: "The workspace's branches, the latest first",
      returns: z.object({ branches: z.array(z.string()) }),
      handle: async (request) => ({ branches: (await listBranches(await desk.open(request))).own }),
    }),
    route({
      name: 'GET /api/chats/:id/git/log',
      summary: `The branch's commits, ${LOG_PAGE} at a time`,
      query: z.object({ skip: z.coerce.number().int().min(0).max(1e9).default(0) }),
      returns: z.object({
        commits: z.array(
          z.object({ id: z.string(), at: z.number(), author: z.string(), message: z.string() }),
        ),
        more: z.boolean(),
      }),
      async handle(request) {
        const commits = await readLog(await desk.open(request), request.query.skip)
        return { commits: commits.slice(0, LOG_PAGE), more: commits.length > LOG_PAGE }
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/switch',
      summary: 'Goes to a branch, or to a new one. Refused if uncommitted work would be lost',
      body: z.strictObject({ branch, create: z.boolean().default(false) }),
      handle: (request, _, person) =>
        desk.change(request, person, async (repository) => {
          await switchTo(repository, request.body.branch, request.body.create)
          return `switched to the branch ${request.body.branch}`
        }),
    }),
    route({
      name: 'POST /api/chats/:id/git/fetch',
      summary: "Copies the project's branches to `project/…`. `current` is the one that it is on",
      body: nothing,
      returns: z.object({ branches: z.array(z.string()), current: z.string().optional() }),
      async handle(request, _, person) {
        let current: string | undefined
        await desk.change(request, person, async () => {
          current = await host.work.fetch(idOf(request))
        })
        return { branches: (await listBranches(await desk.open(request))).project, current }
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/merge',
      summary: 'Merges a branch, or with `project` one that was fetched. It may end in conflicts',
      body: z.strictObject({ branch, project: z.boolean().default(false) }),
      returns: z.object({ merged: z.boolean().describe('Whether it had anything new') }),
      async handle(request, _, person) {
        const { branch: name, project } = request.body
        let merged = false
        await desk.change(request, person, async (repository) => {
          merged = await merge(repository, name, project)
          return merged ? `ran a merge of ${project ? 'the project’s ' : ''}${name}` : undefined
        })
        return { merged }
      },
    }),
    route({
      name: 'POST /api/chats/:id/git/continue',
      summary: 'Goes on with the merge, rebase, cherry-pick or revert that is under way',
      body: nothing,
      handle: (request, _, person) =>
        desk.change(
          request,
          person,
          async (repository) => `went on with the ${await conclude(repository, false)}`,
        ),
    }),
    route({
      name: 'POST /api/chats/:id/git/abort',
      summary: 'Gives it up, with all that has been resolved',
      body: nothing,
      handle: (request, _, person) =>
        desk.change(
          request,
          person,
          async (repository) => `aborted the ${await conclude(repository, true)}`,
        ),
    }),
    route({
      name: 'POST /api/chats/:id/git/push',
      summary: 'Makes a branch of the project, or moves it forward, unless it is checked out there',
      body: z.strictObject({ branch }),
      handle: (request, _, person) =>
        desk.change(request, person, async (repository) => {
          const name = request.body.branch
          await requireName(repository, name)
          const { commit } = await readStatus(repository)
          if (!commit) throw new Refusal('conflict', 'There is no commit to push yet.')
          await host.work.push(idOf(request), commit, name)
          await notePush(repository, name, commit)
          return `pushed to the project’s branch ${name}`
        }),
    }),
  ]
}
