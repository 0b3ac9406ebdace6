import { checkAddress } from './addresses.ts'
import { cite, type Check, type Findings } from './checks.ts'
import type { Act } from './contract.ts'
import { toolCover } from './covers.ts'
import type { Files } from './files.ts'
import { checkPaths, from } from './paths.ts'
import { everyFile, unignoredFiles } from './sweeps.ts'

const MAX_PATH_CHARS = 4096

/** Takes a call apart into what the rules must be asked. */
export async function examine(act: Act, files: Files): Promise<Findings> {
  switch (act.capability) {
    case 'read':
    case 'write': {
      const { capability, paths } = act
      if (!paths.length) return blind('it names no file')
      if (!paths.every(isPossible)) return blind('it names a path that no file can have')
      // To delete or move a folder changes all that is in it.
      const sweep = capability === 'write' ? everyFile() : act.search ? unignoredFiles : undefined
      const touch = { capability, sweep, folder: files.folder, weight: 'needed' as const }
      const touches = paths.map((path) => ({ ...touch, path }))
      return checkPaths(touches, files)
    }
    case 'shell': {
      if (!isPossible(act.folder ?? '.')) return blind('it starts in a folder that cannot exist')
      const { examineCommand } = await import('./shell/examine.ts')
      return examineCommand(act.command, act.folder && from(files.folder, act.folder), files)
    }
    case 'fetch': {
      const check = checkAddress(act.url, 'needed')
      return check ? only(check) : blind(`${cite(act.url ?? '')} is not a web address`)
    }
    case 'mcp': {
      const { capability, server, tool } = act
      const cover = toolCover(server, tool)
      return only({ facts: { capability, server, tool }, weight: 'needed', cover })
    }
    case 'other':
      return only({ facts: { capability: 'other', name: act.name }, weight: 'needed' })
  }
}

function isPossible(path: string): boolean {
  return path.length <= MAX_PATH_CHARS && !path.includes('\0') && path.isWellFormed()
}

function only(check: Check): Findings {
  return { checks: [check], doubts: [] }
}

function blind(why: string): Findings {
  return { checks: [], doubts: [{ kind: 'blind', why }] }
}
