import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { isWithin } from '../../../policy/within.ts'
import type { StateFolder } from '../../store/state-folder.ts'
import { findProgram, inheritedEnvironment, searchPath } from '../programs.ts'
import { unconfined, type Confinement } from './confinement.ts'

const TOOL_PARTS = 'bin lib lib64 libexec include share plugins installs version versions'.split(
  ' ',
)

/**
 * The system is visible and read-only. Hidden are other processes, the gateway's state, and the
 * folders where the user's keys and sockets live, except for the tools that are installed there.
 */
export function bubblewrap(state: StateFolder, readable: () => string[]): Confinement {
  const bwrap = findProgram('bwrap')
  if (!bwrap) throw new Error('bwrap is not installed')
  const hidden = [...new Set(real([homedir(), tmpdir(), '/tmp', '/var/tmp', '/run']))]
    .filter((folder) => folder !== '/')
    .sort()
  const isHidden = (path: string): boolean => hidden.some((root) => path.startsWith(`${root}/`))
  const tooWide = (path: string): boolean =>
    hidden.some((root) => isWithin(root, path)) || basename(path) === '.local'

  /** A tool needs what is installed with it, but never a whole hidden folder. */
  const installOf = (path: string): string => {
    const packages = /^.*?\/node_modules(?=\/)/.exec(path)?.[0]
    if (packages) return packages
    return tooWide(dirname(path)) ? path : dirname(path)
  }
  // Not the whole of a tool's folder, since that is also where tools keep their credentials.
  const tools = searchPath().flatMap((folder) => {
    if (folder.includes('/node_modules/')) return [installOf(folder)]
    const beside = /\/(bin|shims)$/.test(folder) && !tooWide(dirname(folder)) ? TOOL_PARTS : []
    return [folder, ...real(beside.map((part) => join(dirname(folder), part)))]
  })
  // Listed once, before any chat has run, because chats can write to the folder.
  const guarded = new Map<string, string[]>()
  const guard = (folder: string): string[] => {
    if (!guarded.has(folder)) guarded.set(folder, programsIn(folder))
    return guarded.get(folder) ?? []
  }
  const certificates = Object.values(inheritedEnvironment()).flatMap((value) =>
    value?.startsWith('/') ? [value] : [],
  )

  return {
    ...unconfined,
    name: 'bubblewrap',
    inWorkspace(site, program) {
      const files = [program.command, program.script ?? []].flat()
      const own = [...files, ...real(files)].map(installOf)
      const shown = [...tools, ...certificates, ...real(['/etc/resolv.conf']), ...own]
        .concat(program.readable ?? [], readable())
        .filter((path) => isHidden(path) && !tooWide(path))
      const signIn = program.signIn ? [unconfined.signInFolder(program.signIn)] : []
      const argv = [
        [bwrap, '--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'],
        ['--die-with-parent', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
        hidden.flatMap((folder) => ['--tmpfs', folder]),
        mount('--ro-bind-try', outermost(shown)),
        // Before the state folder is hidden, since that may lie inside the project.
        mount('--bind', [site.folder]),
        ['--tmpfs', state.path],
        mount('--ro-bind', [state.tools]),
        mount('--bind', [...site.own, ...signIn]),
        mount('--ro-bind-try', signIn.flatMap(guard)),
        ['--chdir', site.folder, '--', program.command, ...program.args],
      ].flat()
      return { argv, cwd: '/' }
    },
  }
}

/** An agent may keep programs beside its sign-in, and the user's own copy of it runs them. */
function programsIn(folder: string): string[] {
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false })
      const isProgram =
        stats?.isFile() && (stats.mode & 0o111 || /\.([cm]?js|node|sh|so)$/.test(path))
      return isProgram || stats?.isDirectory()
    })
}

function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => path.startsWith(`${other}/`)))
}

function mount(flag: string, paths: string[]): string[] {
  return paths.flatMap((path) => [flag, path, path])
}

function real(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync(path))
}
