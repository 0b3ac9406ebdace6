import { existsSync, realpathSync, statSync } from 'node:fs'
import { isWithin } from '../../policy/within.ts'
import { Refusal } from '../errors.ts'
import type { StateFolder } from '../store/state-folder.ts'

/** Other processes' memory and environment are files there. */
const SYSTEM = ['/proc', '/sys', '/dev']

/** The real path of a folder that may be granted. `direct` are the folders that chats work in. */
export function grantable(folder: string, state: StateFolder, direct: string[]): string {
  const refusal = (why: string): Refusal =>
    new Refusal('forbidden', `${folder} cannot be granted: ${why}. Change files.folders.`)
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw refusal('it is not a folder that Postern can reach')
  const real = realpathSync(folder)
  const touches = (paths: string[]): boolean =>
    paths
      .filter((path) => existsSync(path))
      .map((path) => realpathSync(path))
      .some((path) => isWithin(path, real) || isWithin(real, path))

  // Any part of the state may be a link to elsewhere.
  const { path, config, rules, data, workspaces, signIns, clones, tools } = state
  if (touches([path, config, rules, data, workspaces, signIns, clones, tools]))
    throw refusal("it holds Postern's state, or is part of it")
  if (touches(direct)) throw refusal("it holds a chat's workspace, or is part of one")
  if (touches(SYSTEM)) throw refusal('it belongs to the system')
  return real
}
