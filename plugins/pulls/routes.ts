import { z } from 'zod'
import { idOf, mergeMethods, Refusal, route, siteUrl, stateOfChecks } from '../../gateway/api.ts'
import type { Forge, Host, Repo, RepoName, Request, Route } from '../../gateway/api.ts'
import type { Watcher } from './watcher.ts'

const nothing = z.strictObject({})
const path = z.string().trim().max(1000).describe('A repository’s path, such as `acme/site`')
const inRepo = z.object({ path })
const branch = z.string().trim().min(1).max(250)

const account = z.object({
  name: z.string(),
  label: z.string(),
  connected: z.boolean().describe('Whether there is a token'),
  url: z.string().optional(),
  fixed: z.boolean().describe('Whether the environment sets the token'),
  rights: z.string().describe('What a token must be allowed'),
  canSignIn: z.boolean(),
  code: z.object({ text: z.string(), url: z.string() }).optional(),
  problem: z.string().optional().describe('Why a sign-in failed, or the token is not used'),
})
const repository = z.object({
  path: z.string(),
  url: z.string(),
  defaultBranch: z.string(),
  private: z.boolean(),
  project: z.string().optional().describe('The project that is a clone of it'),
})
const pull = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  text: z.string(),
  author: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  draft: z.boolean(),
  branch: z.string(),
  base: z.string(),
  head: z.string(),
})
const check = z.object({ name: z.string(), state: z.enum(['pending', 'passed', 'failed']) })

const checkedPull = pull.extend({
  mergeability: z.enum(['clean', 'conflicts', 'unknown']),
  checks: z.array(check),
  checked: z.enum(['none', 'pending', 'passed', 'failed']),
})

export function forgeRoutes(host: Host): Route[] {
  const forgeOf = (request: Request): Forge => host.forges.get(idOf(request))
  return [
    route({
      name: 'GET /api/forges',
      summary: 'The forges, and whether each is connected',
      returns: z.object({ forges: z.array(account) }),
      handle: () => ({
        forges: host
          .items('forge')
          .map(({ name, label, account }) => ({ name, label, ...account.state() })),
      }),
    }),
    route({
      name: 'PUT /api/forges/:id/token',
      summary: 'Tries a token, and connects with it',
      body: z.strictObject({
        token: z
          .string()
          .trim()
          .regex(/^[!-~]{1,2000}$/, 'expected a token, with no space in it'),
        url: siteUrl.optional(),
      }),
      returns: z.object({ login: z.string() }),
      async handle(request, _, person) {
        const login = await forgeOf(request).account.connect(request.body.token, request.body.url)
        host.audit('connected', person, { forge: idOf(request), login })
        return { login }
      },
    }),
    route({
      name: 'DELETE /api/forges/:id/token',
      summary: 'Forgets the token',
      handle(request, _, person) {
        forgeOf(request).account.disconnect()
        host.audit('disconnected', person, { forge: idOf(request) })
        return {}
      },
    }),
    route({
      name: 'POST /api/forges/:id/sign-in',
      summary: 'Begins the OAuth device flow. The list of forges then has its code',
      body: nothing,
      async handle(request, _, person) {
        await forgeOf(request).account.signIn()
        host.audit('sign-in', person, { forge: idOf(request) })
        return {}
      },
    }),
    route({
      name: 'GET /api/forges/:id/repositories',
      summary: 'Whose the token is, and their latest repositories',
      returns: z.object({ login: z.string(), repositories: z.array(repository) }),
      async handle(request) {
        const forge = forgeOf(request)
        const login = await forge.account.me()
        const repositories = (await forge.repositories()).map((each) => ({
          ...each,
          project: host.forges.projectOf({ forge: forge.name, path: each.path }),
        }))
        return { login, repositories }
      },
    }),
    route({
      name: 'POST /api/forges/:id/projects',
      summary: 'Clones a repository as a project, unless it is one',
      body: z.strictObject({ path }),
      returns: z.object({ project: z.string() }),
      async handle(request, _, person) {
        const name = nameIn(host, request, request.body)
        const project = await host.forges.addProject(name)
        host.audit('cloned', person, { ...name, project })
        return { project }
      },
    }),
    route({
      name: 'POST /api/forges/:id/chats',
      summary: 'Begins a chat on a repository that is a project',
      body: z.strictObject({ path }),
      returns: z.object({ id: z.string() }),
      handle(request) {
        const project = host.forges.projectOf(nameIn(host, request, request.body))
        if (!project) throw new Refusal('not_found', 'Clone it as a project first.')
        return { id: host.chats.open({ project }) }
      },
    }),
  ]
}

export function pullRoutes(host: Host, watcher: () => Promise<Watcher>): Route[] {
  const open = (name: RepoName): Promise<Repo> => host.forges.get(name.forge).repo(name.path)
  const numberOf = ({ params }: Request): number => Number.parseInt(params.number ?? '') || 0
  return [
    route({
      name: 'GET /api/forges/:id/pulls',
      summary: 'A repository and its open pull requests, the newest first',
      query: inRepo,
      returns: z.object({ repository, pulls: z.array(pull) }),
      async handle(request) {
        const name = nameIn(host, request, request.query)
        const repo = await open(name)
        return {
          repository: { ...(await repo.about()), project: host.forges.projectOf(name) },
          pulls: pull
            .array()
            .parse(await repo.pulls.list())
            .reverse(),
        }
      },
    }),
    route({
      name: 'POST /api/forges/:id/pulls',
      summary: 'Opens a pull request from a branch that the forge has',
      body: z.strictObject({
        path,
        branch,
        base: branch.optional(),
        title: z.string().trim().min(1).max(255),
        text: z.string().max(65_000).default(''),
      }),
      returns: pull,
      async handle(request, _, person) {
        const { branch, base, title, text } = request.body
        const name = nameIn(host, request, request.body)
        const repo = await open(name)
        const into = base ?? (await repo.about()).defaultBranch
        const made = await repo.pulls.create({ branch, base: into, title, text })
        host.audit('opened', person, { ...name, number: made.number })
        ;(await watcher()).watch(name, made, null)
        return pull.parse(made)
      },
    }),
    route({
      name: 'GET /api/forges/:id/pulls/:number',
      summary: 'A pull request, with its checks and whether it can be merged',
      query: inRepo,
      returns: checkedPull,
      async handle(request) {
        const repo = await open(nameIn(host, request, request.query))
        const found = await repo.pulls.get(numberOf(request))
        const checks = await repo.checks.list(found.head)
        return checkedPull.parse({ ...found, checks, checked: stateOfChecks(checks) })
      },
    }),
    route({
      name: 'POST /api/forges/:id/pulls/:number/merge',
      summary: 'Merges it, unless its branch has moved on from `head`',
      body: z.strictObject({
        path,
        head: z.string().regex(/^[\da-f]{40,64}$/),
        method: z.enum(mergeMethods).default('merge'),
      }),
      async handle(request, _, person) {
        const { head, method } = request.body
        const [name, number] = [nameIn(host, request, request.body), numberOf(request)]
        await (await open(name)).pulls.merge(number, head, method)
        host.audit('merged', person, { ...name, number, head })
        return {}
      },
    }),
    route({
      name: 'POST /api/forges/:id/pulls/:number/close',
      summary: 'Closes it, and keeps its branch',
      body: z.strictObject({ path }),
      async handle(request, _, person) {
        const [name, number] = [nameIn(host, request, request.body), numberOf(request)]
        await (await open(name)).pulls.close(number)
        host.audit('closed', person, { ...name, number })
        return {}
      },
    }),
  ]
}

/** People paste a repository's address as readily as its path. */
function nameIn(host: Host, request: Request, { path }: { path: string }): RepoName {
  const forge = host.forges.get(idOf(request))
  return { forge: forge.name, path: forge.git.pathAt(path) ?? path }
}
