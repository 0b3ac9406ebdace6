// Where Kiro keeps a workspace's settings, rules and sessions.
import { join } from 'node:path'
import { digest, type Workspace } from '../../gateway/api.ts'

/** KIRO_HOME. It is the workspace's own even where HOME is the user's. */
export function kiroHome({ home }: Workspace): string {
  return join(home, '.kiro')
}

/** The name under which v3 files a project's sessions and rules. */
export function bucketOf({ folder }: Workspace): string {
  return digest(folder).slice(0, 16)
}

export function isSessionId(id: string): boolean {
  return /^[\w-]+$/.test(id)
}
