// Git prints files that its arguments do not name, so it is asked beforehand which those would be.
import { posix } from 'node:path'
import { cite } from '../checks.ts'
import { TooMuch, type Files } from '../files.ts'
import { from, type Touch } from '../paths.ts'
import { changedFiles, everyFile, quietGit, unignoredFiles, untrackedFiles } from '../sweeps.ts'
import { among, optionReader } from './options.ts'
import { MATCHING, searched } from './searchers.ts'
import { reading, reads, unsure, writes, type Usage } from './usage.ts'

/** Flags that choose commits or files. They are kept when git is asked for the names. */
const CHOOSING = `-#im -nSG= -M? --max-count= --skip= --since= --after= --until= --before= --author=
  --committer= --grep= --all --branches? --tags? --remotes? --merges --no-merges --first-parent
  --follow --cached --staged --merge-base --diff-filter= --find-renames? --no-renames --topo-order
  --date-order --regexp-ignore-case --left-right --cherry-pick`
const SUMMARIES = `-s --stat? --shortstat --numstat --name-only --name-status --summary --no-patch
  --raw --compact-summary --dirstat? --quiet`
const PATCHES = `-puW -U? --patch --unified? --word-diff? --color-words --check --function-context
  --patience --histogram --minimal`
const LOOKS = `-wbz --oneline --graph --decorate? --no-decorate --pretty? --format? --date= --color?
  --no-color --abbrev-commit --abbrev? --reverse --no-ext-diff --no-textconv --ignore-all-space
  --ignore-space-change --ignore-blank-lines --exit-code --no-prefix --count`

const historyOptions = optionReader([CHOOSING, SUMMARIES, PATCHES, LOOKS].join(' '))
const [chooses, sumsUp, patches] = [among(CHOOSING), among(SUMMARIES), among(PATCHES)]

/** These print no file's content, whatever their operands are. */
const OF_NAMES = new Map(
  Object.entries({
    status: '-sbz -u? --short --branch --porcelain? --untracked-files? --ignored? --long',
    'rev-parse': `-q --abbrev-ref? --short? --verify --quiet --show-toplevel --git-dir --show-prefix
      --is-inside-work-tree --symbolic-full-name`,
    'ls-files': `-cdimostuz --cached --deleted --modified --others --stage --ignored --full-name
      --exclude-standard --error-unmatch`,
    'ls-tree': '-dlrtz --name-only --long --full-tree',
    'merge-base': '--is-ancestor --all',
    'check-ignore': '-qv',
    describe: '--tags --always --long --all --abbrev? --exact-match --dirty?',
    'show-ref': '-dqs --head --heads --tags --verify --quiet',
    shortlog: '-sne --all --no-merges --since= --summary --numbered --email',
  }).map(([name, known]) => [name, optionReader(known)]),
)

/** These list things, but make or change one if they are given its name. */
const OF_REFS = new Map(
  Object.entries({
    branch: `-alrv --all --list --remotes --verbose --show-current --sort= --format= --contains=
      --merged= --no-merged= --no-color`,
    tag: '-l -n? --list --sort= --contains= --points-at=',
    remote: '-v --verbose',
  }).map(([name, known]) => [name, optionReader(known)]),
)

/** With any other arguments, these could change something or print a token. */
const LOOK_UPS = [
  /^(stash|worktree) list$/,
  /^reflog( show)?( -\d+| -n ?\d+)?$/,
  /^remote get-url \w+$/,
  /^symbolic-ref (--short )?HEAD$/,
  /^config (--get )?(user\.(name|email)|remote\.\w+\.url)$/,
]

/** These are not worked out in detail, and count as printing every file that git tracks. */
const PRINTS_FILES =
  /^(archive|bundle|fast-export|format-patch|whatchanged|range-diff|diff-\w+|stash (show|list .*-\w*p)|reflog .*-\w*p|status (.* )?(-\w*v|--v))/

const RUNS_COMMANDS =
  /^(bisect run|submodule .*foreach|(diff|merge)tool|filter-branch|rebase .*(-\w*x|--ex))|--(upload|receive)-pack|--exec|ext::/

export function git(args: string[]): Usage {
  let at = 0
  let folder: string | undefined
  let unknown: string | undefined
  for (let arg = args[0]; arg?.startsWith('-'); arg = args[++at]) {
    if (arg === '-C') folder = from(folder ?? '.', args[++at] ?? '')
    else if (!/^(--no-pager|-P|--no-optional-locks|--version)$/.test(arg)) unknown ??= arg
    if (/^(-c|--git-dir|--work-tree|--namespace|--config-env)$/.test(arg)) at++
  }
  const [name, ...rest] = args.slice(at)
  const usage = name === undefined ? reading([]) : subcommand(name, rest)
  return {
    ...usage,
    ...(unknown && { ...reading(usage.touches ?? [], unknown), readOnly: false, complete: false }),
    plainly: ['git', ...args.slice(at)],
    folder,
  }
}

function subcommand(name: string, args: string[]): Usage {
  const line = [name, ...args].join(' ')
  if (/^(diff|log|show|rev-list)$/.test(name)) return history(name, args)
  if (name === 'grep') return grep(args)
  if (name === 'blame') return blame(args)
  if (LOOK_UPS.some((lookUp) => lookUp.test(line))) return reading([])

  if (PRINTS_FILES.test(line)) {
    return { shows: (folder, files) => tracked([':/'], [], folder, files) }
  }
  if (name === 'cat-file') {
    const objects = args.filter((arg) => !/^-|^(blob|tree|commit|tag)$/.test(arg))
    return { shows: history('show', ['-s', ...objects]).shows }
  }

  const names = OF_NAMES.get(name)?.(args)
  if (names) {
    return {
      ...reading([], names.unknown),
      names: name.startsWith('ls-') ? reads(['.'], unignoredFiles) : [],
    }
  }
  const refs = OF_REFS.get(name)?.(args)
  if (refs && !refs.unknown && (!refs.operands.length || refs.has('-l', '--list'))) {
    return signed(args) ? {} : reading([])
  }
  if (RUNS_COMMANDS.test(line)) {
    return { unclear: `${cite(`git ${name}`)} can run another command`, wraps: args }
  }
  if (name === 'config' && !args.some((arg) => /^(--get.*|--list|-l|get|list)$/.test(arg))) {
    const isRead = args.filter((arg) => !/^--(global|local)$/.test(arg)).length < 2
    const isHarmless = args.some((arg) => /^user\.(name|email)$/.test(arg)) && args.length < 4
    if (!isRead && !isHarmless) return { touches: [{ capability: 'write', path: '.git/config' }] }
  }
  return { touches: unsure(overwritten(name, args)) }
}

/** The files that it would delete or overwrite, within the folders that it names. */
function overwritten(name: string, args: string[]): Touch[] {
  const paths = args.filter((arg) => !arg.startsWith('-'))
  if (name === 'rm' || name === 'mv') return writes(paths, everyFile())
  if (name === 'checkout' || name === 'restore') {
    const isFromCommit = args.indexOf('--') > 0 || args.some((arg) => /^(-s|--source)/.test(arg))
    return writes(paths, isFromCommit ? unignoredFiles : changedFiles)
  }
  if (name === 'stash') return stashed(args)
  if (name !== 'clean' || args.some((arg) => /^(-[a-z]*n|--dry-run)/.test(arg))) return []
  const sweep = untrackedFiles(args.some((arg) => /^-[a-z]*x/i.test(arg)))
  // The value of an `-e` would pass for the only path.
  const excludes = args.some((arg) => /^(-[a-z]*e|--exclude)$/i.test(arg))
  return writes(paths.length && !excludes ? paths : ['.'], sweep)
}

/** With `-u` or `-a` it deletes untracked files: in the whole repository, wherever it starts. */
function stashed(args: string[]): Touch[] {
  const ignoredToo = args.some((arg) => /^(-[a-z]*a|--a)/.test(arg))
  if (!ignoredToo && !args.some((arg) => /^(-[a-z]*u|--i(?!ndex))/.test(arg))) return []
  const pathspecs = args.includes('--') ? args.slice(args.indexOf('--') + 1) : []
  return writes(['.'], untrackedFiles(ignoredToo, pathspecs.length ? pathspecs : [':/']))
}

/** A format that asks about signatures runs gpg. */
function signed(args: string[]): string | undefined {
  return args.find((arg) => /%[-+ ]?G|(%\(|^--sort=|^)[-*]*signature/.test(arg))
}

function history(name: string, args: string[]): Usage {
  const options = historyOptions(args)
  const { flags, operands, beforeDashes } = options
  const unknown = options.unknown ?? signed(args)
  const before = operands.slice(0, beforeDashes)
  // `HEAD:.env` is a file as it once was.
  const objects = before.filter((operand) => operand.includes(':'))
  const revisions = before.filter((operand) => !operand.includes(':'))
  // `:/text` is no file, but the last commit with that text in its message.
  const odd = objects.find((object) => name !== 'show' || !/^(?!:\/)[^:{]*:[^:]*$/.test(object))
  const stored = objects.map((object) => object.slice(object.lastIndexOf(':') + 1))

  const byDefault = (name === 'diff' || name === 'show') && !flags.some(sumsUp)
  // A search of the changes gives their content away too, one guess at a time.
  const isPatch = byDefault || flags.some(patches) || options.has('-S', '-G') || !!unknown
  const usage = reading(
    reads(isPatch || name === 'diff' ? [...revisions, ...operands.slice(beforeDashes)] : []),
    unknown ?? odd,
  )
  if (!isPatch && name !== 'show') return usage

  const shows = async (folder: string, files: Files): Promise<string[]> => {
    const top = await topOf(folder, files)
    const paths = stored.map((path) => posix.join(/^\.\.?\//.test(path) ? folder : top, path))
    await expectCommits(await revisionsAmong(revisions, folder, files), folder, files)
    if (!isPatch || (objects.length && !revisions.length)) return paths
    const asked = [
      name === 'rev-list' ? 'log' : name,
      '--name-status',
      '-z',
      '--no-ext-diff',
      ...(name === 'diff' ? [] : ['--format=']),
      ...flags.filter(chooses).flatMap((flag) => flag.args),
      ...(options.has('--graph') && !options.has('--date-order') ? ['--topo-order'] : []),
      ...revisions,
      ...(beforeDashes < operands.length ? ['--', ...operands.slice(beforeDashes)] : []),
    ]
    const { entries } = await files.list(folder, quietGit(...asked))
    return paths.concat([...changedNames(entries)].map((path) => posix.resolve(top, path)))
  }
  return { ...usage, shows }
}

const grepOptions = optionReader(`${MATCHING} -EGhILpW --extended-regexp --perl-regexp --name-only
  --cached --heading --break --full-name --color? --no-color`)

function grep(args: string[]): Usage {
  const options = grepOptions(args)
  const operands = searched(options)
  const shows = async (folder: string, files: Files): Promise<string[]> => {
    const revisions = await revisionsAmong(operands, folder, files)
    await expectCommits(revisions, folder, files)
    return tracked(revisions.length ? [':/'] : operands, revisions, folder, files)
  }
  return { ...reading(reads(operands), options.unknown), shows }
}

/** The files in the index or in any of some commits. */
async function tracked(
  pathspecs: string[],
  commits: string[],
  folder: string,
  files: Files,
): Promise<string[]> {
  const found: string[][] = []
  for (const tree of commits.length ? commits.map((id) => [`--with-tree=${id}`]) : [[]]) {
    const { entries } = await files.list(
      folder,
      quietGit('ls-files', '-z', ...tree, '--', ...pathspecs),
    )
    found.push(entries.map((path) => posix.resolve(folder, path)))
  }
  return found.flat()
}

const blameOptions = optionReader('-elnpstw -L= --date= --porcelain --line-porcelain')

function blame(args: string[]): Usage {
  const { operands, unknown } = blameOptions(args)
  return reading(reads(operands), unknown)
}

async function linesOf(args: string[], folder: string, files: Files): Promise<string[]> {
  const { entries } = await files.list(folder, quietGit(...args))
  return entries.join('').split('\n').filter(Boolean)
}

/** The root of the repository, which is where the names in a diff start. */
async function topOf(folder: string, files: Files): Promise<string> {
  const [up = ''] = await linesOf(['rev-parse', '--show-cdup'], folder, files)
  return posix.resolve(folder, up)
}

async function revisionsAmong(operands: string[], folder: string, files: Files): Promise<string[]> {
  const names = operands.filter((operand) => !operand.startsWith('-'))
  if (!names.length) return []
  const lines = await linesOf(['rev-parse', '--revs-only', ...names], folder, files)
  return lines.map((line) => line.replace(/^\^/, ''))
}

/** A file or a folder that is named by its hash has no path for a rule to test. */
async function expectCommits(ids: string[], folder: string, files: Files): Promise<void> {
  if (!ids.length) return
  const peeled = quietGit('rev-parse', ...ids.map((id) => `${id}^{commit}`))
  if ((await files.list(folder, peeled)).code) throw new TooMuch('it names a file by its hash')
}

/** From `--name-status -z`, where a status comes before one name, or two for a rename. */
function changedNames(entries: string[]): Set<string> {
  const names = new Set<string>()
  let afterStatus = false
  for (const entry of entries) {
    afterStatus = !afterStatus && /^\n?[ABCDMRTUX]+\d*$/.test(entry)
    if (!afterStatus) names.add(entry)
  }
  return names
}
