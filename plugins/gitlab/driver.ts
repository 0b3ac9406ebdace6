import type { Driver, Permission, Repo, Repository, ForgeRest as Rest } from '../../gateway/api.ts'
import { checksOf } from './checks.ts'
import { issuesOf, labelsOf } from './issues.ts'
import { commentsOf } from './notes.ts'
import { kit, Project, type User } from './project.ts'
import { pullsOf } from './pulls.ts'

/** The least access level of each: maintainer, developer and guest. */
const LEVELS: [number, Permission][] = [
  [40, 'admin'],
  [30, 'write'],
  [10, 'read'],
]

interface RawProject {
  path_with_namespace: string
  web_url: string
  default_branch: string | null
  visibility: string
}

const me = async (rest: Rest): Promise<string> => (await rest.get<User>('/user')).username

export const driver: Driver = {
  pageSize: { name: 'per_page', items: 100 },
  me,
  async repositories(rest) {
    const query = { membership: 'true', order_by: 'last_activity_at', per_page: 100 }
    return (await rest.get<RawProject[]>('/projects', query)).map(repositoryOf)
  },
  repo(rest, path) {
    const project = new Project(rest, path)
    const { at } = project
    const about = async (): Promise<Repository> => repositoryOf(await rest.get(at))
    const branch = (name: string): string => `${at}/repository/branches/${kit.segment(name)}`
    return {
      about,
      permission: (login) => permissionOf(project, login),
      issues: issuesOf(project),
      labels: labelsOf(project),
      milestones: milestonesOf(project),
      comments: commentsOf(project),
      pulls: pullsOf(project, () => me(rest)),
      checks: checksOf(project),
      branches: kit.branchesOf(about, {
        head: async (name) => (await rest.get<{ commit: { id: string } }>(branch(name))).commit.id,
        create: (name, ref) =>
          rest.write('POST', `${at}/repository/branches`, { branch: name, ref }),
        delete: (name) => rest.write('DELETE', branch(name)),
      }),
    }
  },
}

function repositoryOf(raw: RawProject): Repository {
  return {
    path: raw.path_with_namespace,
    url: raw.web_url,
    defaultBranch: raw.default_branch ?? '',
    private: raw.visibility !== 'public',
  }
}

async function permissionOf({ rest, at }: Project, username: string): Promise<Permission> {
  const [user] = await rest.get<{ id: number }[]>('/users', { username })
  if (!user) return 'none'
  const reading = rest.get<{ access_level: number }>(`${at}/members/all/${user.id}`)
  const level = (await kit.unless(['gone'], reading))?.access_level ?? 0
  return LEVELS.find(([least]) => level >= least)?.[1] ?? 'none'
}

function milestonesOf({ rest, at }: Project): Repo['milestones'] {
  return {
    async list() {
      type Raw = Parameters<typeof kit.milestoneOf>[0]
      const found = await rest.all<Raw>(`${at}/milestones`, { state: 'active' })
      return found.map(kit.milestoneOf).sort((one, other) => one.id - other.id)
    },
    async close(id) {
      await rest.write('PUT', `${at}/milestones/${id}`, { state_event: 'close' })
    },
  }
}
