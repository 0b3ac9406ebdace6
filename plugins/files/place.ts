import { z } from 'zod'
import { isWithin, Refusal, type Host, type Workspace } from '../../gateway/api.ts'

export const pathShape = z
  .string()
  .max(4096)
  .describe('From the top of the workspace, or absolute in a granted folder')

/** A file or a folder, and the confinement through which it is reached. */
export interface Place {
  workspace: Workspace
  /** The granted folder that it is in. Empty for the chat's workspace. */
  granted: string
  /** From the top of `workspace`: "." or "./src/a.ts". */
  local: string
  /** Its one spelling: relative in the chat's workspace, and absolute in a granted folder. */
  path: string
}

export type Locate = (chat: string, path: string) => Promise<Place>

export function locator(host: Host, folders: string[]): Locate {
  return async (chat, path) => {
    const own = await host.chats.workspace(chat)
    const holds = (folder: string): boolean => isWithin(path, folder)
    const top = path.startsWith('/') ? [own.folder, ...folders].find(holds) : ''
    const names = path.slice(top?.length).split('/')
    if (top === undefined || names.includes('..') || path.includes('\0'))
      throw new Refusal(
        'forbidden',
        'That path leads out of the workspace and the granted folders.',
      )
    const granted = top === own.folder ? '' : top
    const below = names.filter((name) => name && name !== '.')
    return {
      workspace: granted ? host.granted(granted) : own,
      granted,
      local: ['.', ...below].join('/'),
      path: (granted ? [granted, ...below] : below).join('/'),
    }
  }
}
