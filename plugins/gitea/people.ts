// Gitea keeps who edited what from its API, and who may write from all but administrators.
import type { Permission, RawUser } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

/** All who can edit others' words, and with them any team that can read pull requests. */
export async function possibleWriters({ rest, at }: ReposApi): Promise<string[]> {
  return (await rest.get<RawUser[]>(`${at}/assignees`)).map(kit.loginOf)
}

export function permissionOf(api: ReposApi, login: string): Promise<Permission> {
  return api.permission(login).catch(async (error: unknown) => {
    if ((await possibleWriters(api)).some((each) => kit.isSameName(each, login))) throw error
    return 'read' as const
  })
}
