// What is known of programs that do more than read.
import { posix } from 'node:path'
import { cite } from '../checks.ts'
import type { Touch } from '../paths.ts'
import { everyFile } from '../sweeps.ts'
import { git } from './git.ts'
import { optionReader } from './options.ts'
import { readers } from './readers.ts'
import { searchers } from './searchers.ts'
import { named, reading, reads, unsure, writes, type Program, type Usage } from './usage.ts'

const SHELLS = 'sh bash dash ash zsh ksh mksh csh tcsh fish pwsh powershell busybox eval source .'
const WRAPPERS = `env sudo doas su runuser pkexec exec command builtin xargs parallel nohup setsid
  nice ionice chrt taskset timeout time stdbuf unbuffer watch flock script strace ltrace gdb
  valgrind chroot unshare nsenter setpriv prlimit setarch bwrap firejail fakeroot ssh tmux screen
  at batch crontab coproc trap entr hyperfine xvfb-run cross-env dotenv direnv systemd-run noglob
  caffeinate`
/** Tree-sitter takes these for programs in `time { a; }` and the like. */
const KEYWORDS = '! { } [[ if then elif else while until do for case select function'
/** These change what later words mean. */
const SETTERS = `alias unalias hash enable set shopt setopt export declare typeset local readonly
  unset read mapfile readarray getopts let pushd popd bind complete compgen fc`
const INTERPRETERS =
  /^(python|pypy|node|nodejs|tsx|ts-node|ruby|perl|php|lua|luajit|Rscript)[\d.]*$/
/** Their first operand is a program already, or they take commands at their prompt. */
const LANGUAGES = 'awk gawk mawk nawk osascript expect tclsh ed ex vi vim nvim emacs sqlite3 psql'
const INLINE =
  /^(deno (eval|repl)|bun (exec|repl|-[ep]|--eval|--print)|(docker|podman|kubectl) (.* )?(run|exec))\b/
/**
 * What starts a project's own tool. It is no more than that tool, unless it is given flags.
 * A `run` of these few names needs no script of that name.
 */
const LAUNCHER =
  /^(npx|bunx|pnpx|uvx|(npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(npm|yarn|bun) run(?= (env|node|sh|bash)( |$))|(uv|poetry|pipenv|pipx|pdm|hatch|conda) run)(?= |$)/

const operandsOf = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'))

const transferOptions = optionReader('-T -tS= --no-target-directory --target-directory= --suffix=')

/** `cp`, `mv` and `ln`. Into a folder, each source keeps its name. */
function transfer(args: string[], sourceChanges: boolean): Usage {
  const options = transferOptions(args)
  const sources = [...options.operands]
  const target = options.values('-t', '--target-directory').at(-1) ?? sources.pop() ?? '.'
  const merges = options.has('-T', '--no-target-directory')
  const touches = [
    ...sources.map((source) => copied(source, target, merges)),
    ...writes([target]),
    ...unsure(writes(sources.map((source) => `${target}/${posix.basename(source)}`))),
  ]
  const complete = !args.some((arg) => /^(--t|-\w*t)/.test(arg))
  return { complete, touches: touches.concat(sourceChanges ? writes(sources, everyFile()) : []) }
}

/** Its flags are not known, so each of this is a guess. A final slash means the folder's contents. */
function rsync(args: string[]): Usage {
  const paths = operandsOf(args)
  const target = paths.at(-1) ?? '.'
  const deletes = args.some((arg) => arg.startsWith('--del'))
  const touches = [
    ...paths.slice(0, -1).map((source) => copied(source, target, source.endsWith('/'))),
    ...reads([target], everyFile()),
    ...(deletes ? writes([target], everyFile()) : []),
  ]
  return { touches: unsure(touches) }
}

/** If it `merges`, what a folder holds goes straight into the target. */
function copied(path: string, target: string, merges: boolean): Touch {
  const name = merges ? '.' : posix.basename(path).replace(/^\.\.$/, '.')
  return { capability: 'read', path, sweep: everyFile(), copy: { target, name } }
}

const others: [string, Program][] = [
  ...named('touch mkdir rmdir tee truncate', (args) => ({ touches: writes(operandsOf(args)) })),
  ...named('rm unlink shred chmod chown', (args) => ({
    complete: !args.includes('--'),
    touches: writes(operandsOf(args), everyFile()),
  })),
  ...named('cp ln', (args) => transfer(args, false)),
  ...named('mv', (args) => transfer(args, true)),
  ['rsync', rsync],
  ...named('tar zip 7z scp cpio', (args) => ({
    touches: unsure(reads(operandsOf(args), everyFile())),
  })),
  ...named('ag ack rgrep', (args) => {
    const paths = operandsOf(args).slice(1)
    return { touches: unsure(reads(paths.length ? paths : ['.'], everyFile())) }
  }),
  ...named('curl wget', (args) => ({
    addresses: args
      .filter((arg) => /^[\w-]+(\.[\w-]+)+([:/?]|$)/.test(arg))
      .map((arg) => `http://${arg}`),
  })),
]

const programs = new Map([...readers, ...searchers, ...others, ['git', git]])
const setOf = (names: string): Set<string> => new Set(names.split(/\s+/))
const [shells, wrappers] = [setOf(SHELLS), setOf(`${WRAPPERS} ${KEYWORDS}`)]
const [setters, languages] = [setOf(SETTERS), setOf(LANGUAGES)]

/** `name` is without its folder. */
export function usageOf(name: string, args: string[], isPiped: boolean): Usage {
  const program = programs.get(name)
  if (program) return program(args, isPiped)
  if (name === 'command' && /^-[vV]$/.test(args[0] ?? '')) return reading([])

  const line = [name, ...args].join(' ')
  if (/^(node -v|python3? -V)$/.test(line)) return {}
  if (shells.has(name) || wrappers.has(name) || INLINE.test(line)) {
    return {
      unclear: `${cite(name)} runs another command`,
      wraps: args,
      script: scriptOf(name, args),
    }
  }
  if (setters.has(name)) return { unclear: `${cite(name)} can change what later commands do` }
  if (languages.has(name) || (INTERPRETERS.test(name) && !runsAFile(args))) {
    return { unclear: `${cite(name)} runs the code that it is given`, wraps: args }
  }
  const [launcher] = LAUNCHER.exec(line) ?? []
  if (!launcher) return {}
  const wraps = args.slice(launcher.split(' ').length - 1)
  const [tool = '-', ...rest] = wraps
  if (tool.startsWith('-') || /\s/.test(tool) || LAUNCHER.test(wraps.join(' '))) {
    return { unclear: `${cite(launcher)} can run any command`, wraps }
  }
  return { unclear: usageOf(posix.basename(tool), rest, false).unclear, wraps }
}

function scriptOf(name: string, args: string[]): string | undefined {
  if (name === 'eval') return args.join(' ')
  const flag = shells.has(name) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1
  return flag < 0 ? undefined : args[flag + 1]
}

function runsAFile([first = '-', second = '']: string[]): boolean {
  if (first === '-m') return !/^(timeit|code|pdb|runpy|asyncio|)$/.test(second)
  return /^--(version|test)$/.test(first)
    ? !second.startsWith('-')
    : !/^-|^\/(dev|proc)\//.test(first)
}
