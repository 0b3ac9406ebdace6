import { messageOf, Refusal } from '../errors.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Crossing } from '../project/application.ts'
import { fetchBranches, pushBranch } from '../project/exchange.ts'
import { nameFor, type Projects } from '../project/projects.ts'
import { isGitUrl, splitLogin } from '../settings/core.ts'
import type { Settings } from '../settings/settings.ts'
import { oneLine } from '../text.ts'
import type { WorkDesk } from '../work/contract.ts'
import { copyOf, sourceOf, whyNotPushed, type WorkParts } from '../work/desk.ts'
import { SETUP } from '../workspace/workspaces.ts'
import { notConnected } from './connection.ts'
import { FORGE_REFS, type Forge, type ForgeDesk, type RepoName } from './contract.ts'

const ORIGIN = 'git config remote.origin.url'

export interface ForgeParts extends WorkParts {
  projects: Projects
  registries: { forge: Registry<Forge> }
  settings: Settings
}

const history = (): Promise<typeof import('./history.ts')> => import('./history.ts')

export function forgeDesk(parts: ForgeParts, work: WorkDesk): ForgeDesk {
  const { chats, clones, operator, projects, registries, workspaces } = parts

  function get(name: string): Forge {
    const forge = registries.forge.get(name)
    if (forge) return forge
    const known = registries.forge.names().join(', ')
    throw new Refusal('not_found', `There is no forge of that name. There are: ${known}.`)
  }

  function projectOf({ forge, path }: RepoName): string | undefined {
    const isIt = (source: string): boolean =>
      get(forge).git.pathAt(source)?.toLowerCase() === path.toLowerCase()
    return projects.all().find(({ source }) => isIt(source))?.name
  }

  /** With the gateway's own clone at the other end, whatever the chat's project is. */
  async function cross<Result>(
    chat: string,
    { forge, path }: RepoName,
    step: (crossing: Crossing) => Promise<Result>,
  ): Promise<Result> {
    const copy = await copyOf(parts, chat)
    const { git, label } = get(forge)
    const source = git.addressOf(path)
    // Named, so that the user's own credentials never make up for a right that the token lacks.
    const login = await git.loginFor(source)
    if (!login) throw notConnected(label)
    const project = { name: path, source, login, copy: [] }
    return clones.history(project, (folder) => step({ ...copy, operator, project, folder }))
  }

  /** Returns the default branch. */
  const fetch = (chat: string, repo: RepoName): Promise<string | undefined> =>
    cross(chat, repo, (crossing) =>
      fetchBranches(crossing, FORGE_REFS).catch(failing(`${repo.path} cannot be read.`)),
    )

  /** Between turns, with the error's cause in words. */
  async function change<Result>(
    chat: string,
    failure: string,
    step: (copy: Awaited<ReturnType<typeof copyOf>>) => Promise<Result>,
    note?: string,
  ): Promise<Result> {
    const { promise, resolve } = Promise.withResolvers<Result>()
    const copy = await copyOf(parts, chat)
    await work.betweenTurns(chat, async () => {
      resolve(await step(copy).catch(failing(failure)))
      return note
    })
    return promise
  }

  return {
    get,
    projectOf,

    async fetch(chat, repo) {
      await fetch(chat, repo)
    },

    async addProject(repo) {
      const forge = get(repo.forge)
      const { path } = await (await forge.repo(repo.path)).about()
      const project = { source: forge.git.addressOf(path), copy: [] }
      const existing = (): string | undefined => projectOf({ ...repo, path })
      if (!existing()) await parts.furnisher.verify({ ...project, name: path })
      // Another request may have added it meanwhile.
      return existing() ?? projects.add(projects.freeName(nameFor(path)), project)
    },

    async repoOf(chat) {
      const connected = registries.forge.all().filter(({ account }) => account.state().connected)
      const { workspace } = chats.get(chat)
      const origin = connected.length && workspace ? workspaces.facts(workspace).origin : undefined
      if (!origin || sourceOf(origin) !== 'copy') return undefined
      const given = isGitUrl(origin.source)
        ? origin.source
        : await operator.run(origin.source, ORIGIN).catch(() => '')
      const [address] = splitLogin(given.trim())
      return connected.flatMap(({ name, git }) => {
        const path = git.pathAt(address)
        return path ? { forge: name, path } : []
      })[0]
    },

    async ownFiles(chat) {
      const [copy, changes] = [await copyOf(parts, chat), await work.changes(chat)]
      return (await history()).ownFiles(copy, changes)
    },

    async startFrom(chat, repo, branch) {
      const main = await fetch(chat, repo)
      await change(chat, `The chat cannot begin from ${branch}.`, async ({ workspace }) => {
        if (parts.turns.latest(chat) || chats.summary(chat).unapplied)
          throw new Refusal('conflict', 'This chat has begun, and its files would be lost.')
        // Any other may hold what an agent wrote, and need more than a spare was given.
        if (branch !== main) workspaces.note(workspace.id, { needsSetup: SETUP.byPolicy })
        await (await history()).startFrom(workspace, branch)
      })
    },

    async merge(chat, repo, branch) {
      await fetch(chat, repo)
      return change(
        chat,
        `${branch} cannot be merged.`,
        async ({ workspace }) => {
          workspaces.distrustSetup(workspace.id)
          return (await history()).mergeIn(workspace, branch)
        },
        `Postern has run git merge with the branch ${branch} of ${repo.path}.`,
      )
    },

    commit: (chat, message) =>
      change(chat, 'Nothing was committed.', async ({ workspace, origin }) =>
        (await history()).commitWork(workspace, origin, message),
      ),

    push: (chat, repo, commit, branch) =>
      cross(chat, repo, async (crossing) => {
        try {
          await (await history()).requireSideBranch(crossing, branch)
          await pushBranch(crossing, commit, branch)
        } catch (error) {
          const why = whyNotPushed(error, branch, `Have the agent merge forge/${branch} first.`)
          const code = error instanceof Refusal ? error.code : 'conflict'
          throw new Refusal(code, `Nothing was pushed. ${why}`)
        }
      }),
  }
}

function failing(what: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof Refusal) throw error
    throw new Refusal('conflict', `${what} ${oneLine(messageOf(error), 500)}`)
  }
}
