import type { Driver, RawMilestone, RawRepository, Thread } from '../../gateway/api.ts'
import { checksOf } from './checks.ts'
import { issuesOf, labelsOf } from './issues.ts'
import { kit } from './kit.ts'
import { permissionOf } from './people.ts'
import { commentsOn, pullsOf } from './pulls.ts'

export const driver: Driver = {
  pageSize: { name: 'limit', items: 50 },
  me: kit.readLogin,
  async repositories(rest) {
    const { id: uid } = await rest.get<{ id: number }>('/user')
    const query = { uid, sort: 'updated', order: 'desc', limit: 100 }
    const { data } = await rest.get<{ data: RawRepository[] }>('/repos/search', query)
    return data.map(kit.repositoryOf)
  },
  repo(rest, path) {
    const api = new kit.ReposApi(rest, path)
    const { at } = api
    const branch = (name: string): string => `${at}/branches/${kit.segments(name)}`
    // Asked for the comments of a deleted issue, Gitea reports a fault of its own.
    const requireThread = ({ number }: Thread): Promise<unknown> =>
      rest.get(`${at}/issues/${number}`)
    return {
      about: api.about,
      permission: (login) => permissionOf(api, login),
      issues: issuesOf(api),
      labels: labelsOf(api),
      milestones: {
        list: () =>
          Array.fromAsync(
            rest.numbered<RawMilestone>(`${at}/milestones`, { state: 'open' }),
            kit.milestoneOf,
          ),
        close: api.closeMilestone,
      },
      comments: {
        ...api.comments,
        list: (thread) => requireThread(thread).then(() => commentsOn(api, thread)),
        add: (thread, text) => requireThread(thread).then(() => api.comments.add(thread, text)),
      },
      pulls: pullsOf(api),
      checks: checksOf(api),
      branches: kit.branchesOf(api.about, {
        head: async (name) => (await rest.get<{ commit: { id: string } }>(branch(name))).commit.id,
        create: (name, commit) =>
          rest.write('POST', `${at}/branches`, { new_branch_name: name, old_ref_name: commit }),
        delete: (name) => rest.write('DELETE', branch(name)),
      }),
    }
  },
}
