// Ways to learn which files within a folder a call would reach.
import type { Files } from './files.ts'

const NOT_INSTALLED = 127

export interface Sweep {
  /** The same only for sweeps that find the same files. */
  id: string
  followsLinks?: boolean
  /** Relative to the folder. */
  find(folder: string, files: Files): Promise<string[]>
}

function listedBy(program: string[]): Sweep {
  return {
    id: program.join('\0'),
    find: async (folder, files) => (await files.list(folder, program)).entries,
  }
}

/** Every file, or those that pass `tests`, which are written for `find`. */
export function everyFile({ followsLinks = false, tests = [] as string[] } = {}): Sweep {
  const start = ['find', followsLinks ? '-L' : '-P', '.', '-mindepth', '1']
  return { ...listedBy([...start, ...tests, '-type', 'f', '-print0']), followsLinks }
}

export const everyLink = listedBy(['find', '-P', '.', '-type', 'l', '-print0'])

/** Git as a decision runs it: with nothing that starts another program or writes. */
export function quietGit(...args: string[]): string[] {
  const settings = [
    'safe.bareRepository=explicit',
    'core.fsmonitor=false',
    'core.hooksPath=/dev/null',
    'log.showSignature=false',
    'diff.relative=false',
    'protocol.allow=never',
  ]
  return ['git', '--no-optional-locks', ...settings.flatMap((setting) => ['-c', setting]), ...args]
}

export const unignoredFiles: Sweep = {
  id: 'git',
  async find(folder, files) {
    const listing = quietGit('ls-files', '-z', '--cached', '--others', '--exclude-standard')
    const { entries } = await files.list(folder, listing)
    // Git is silent outside a repository and within an ignored folder, and stops at a nested one.
    const isWhole = entries.length && !entries.some((name) => /\/$|^\.gitmodules$/.test(name))
    return isWhole ? entries : everyFile().find(folder, files)
  },
}

export const changedFiles = listedBy(quietGit('ls-files', '-z', '--modified'))

export function untrackedFiles(ignoredToo: boolean, pathspecs: string[] = []): Sweep {
  const flags = ignoredToo ? [] : ['--exclude-standard']
  return listedBy(quietGit('ls-files', '-z', '--others', ...flags, '--', ...pathspecs))
}

/** Only ripgrep knows what its globs, types and ignore files add up to. */
export function ripgrepFiles(flags: string[], followsLinks: boolean): Sweep {
  return {
    id: ['rg', ...flags].join('\0'),
    followsLinks,
    async find(folder, files) {
      const { code, entries } = await files.list(folder, ['rg', '--files', '-0', ...flags, '.'])
      return code === NOT_INSTALLED ? everyFile({ followsLinks }).find(folder, files) : entries
    },
  }
}
