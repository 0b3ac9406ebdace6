// Programs that walk a tree.
import { cite } from '../checks.ts'
import { everyFile, ripgrepFiles, type Sweep } from '../sweeps.ts'
import { among, optionReader, type Options } from './options.ts'
import { named, reading, reads, writes, type Program, type Usage } from './usage.ts'

/** The flags that mean the same to grep, ripgrep and `git grep`. */
export const MATCHING = `-acFHilnoPqvw -ABCem= --regexp= --ignore-case --line-number --count
  --fixed-strings --word-regexp --invert-match --only-matching --files-with-matches --quiet --text
  --files-without-match --max-count= --context= --after-context= --before-context=`

/** The operands that are not the pattern. */
export function searched(options: Options): string[] {
  return options.operands.slice(options.has('-e', '--regexp', '-f', '--file', '--files') ? 0 : 1)
}

const grepOptions = optionReader(`${MATCHING} -#bEGhILrRsxzZ -f= --file= --extended-regexp --null
  --perl-regexp --line-regexp --recursive --dereference-recursive --no-filename --with-filename
  --no-messages --color? --colour? --include= --exclude= --exclude-dir= --binary-files=
  --line-buffered`)

function grep(args: string[]): Usage {
  const options = grepOptions(args)
  const { unknown } = options
  const paths = searched(options)
  const patterns = reads(options.values('-f', '--file'))
  const followsLinks = options.has('-R', '--dereference-recursive')
  if (!followsLinks && !options.has('-r', '--recursive') && !unknown) {
    return reading([...patterns, ...reads(paths)])
  }
  const sweep = everyFile({ followsLinks, tests: unknown ? [] : grepFilters(options) })
  return reading([...patterns, ...reads(paths.length ? paths : ['.'], sweep)], unknown)
}

/** The same choice of files, or a wider one, as tests for `find`. */
function grepFilters(options: Options): string[] {
  const anyOf = (names: string[]): string[] => [
    '(',
    ...names.flatMap((name) => ['-o', '-name', name]).slice(1),
    ')',
  ]
  const folders = options.values('--exclude-dir')
  const included = options.values('--include')
  const excluded = options.values('--exclude')
  // A file that matches neither is searched, unless the first of them is an `--include`.
  const first = options.flags.find(({ name }) => name === '--include' || name === '--exclude')
  const onlyIncludes = first?.name === '--include' && !included.join().includes('/')
  return [
    ...(folders.length ? ['-type', 'd', ...anyOf(folders), '-prune', '-o'] : []),
    ...(onlyIncludes ? anyOf(included) : []),
    ...(excluded.length && !included.length ? ['!', ...anyOf(excluded)] : []),
  ]
}

const RG_CHOOSING = `-.uL -gtTd= --hidden --no-ignore --no-ignore-vcs --unrestricted --follow
  --glob= --iglob= --type= --type-not= --max-depth= --max-filesize=`
const rgOptions = optionReader(`${MATCHING} ${RG_CHOOSING} -0bINpsSUx -fMr= --file= --files --json
  --smart-case --case-sensitive --line-regexp --multiline --multiline-dotall --pcre2 --heading
  --no-heading --no-filename --with-filename --no-line-number --no-messages --column --vimgrep
  --count-matches --color= --sort= --max-columns= --replace= --stats --trim --null --no-config`)
const choosesFiles = among(RG_CHOOSING)

function rg(args: string[], isPiped: boolean): Usage {
  const options = rgOptions(args)
  const paths = searched(options)
  const choosing = options.flags.filter(choosesFiles).flatMap(({ args }) => args)
  // A glob with a folder in it depends on where ripgrep starts, and a sweep starts elsewhere.
  const isAnchored = (glob: string): boolean => glob.replace(/^!?\*\*\//, '').includes('/')
  const globs = options.values('-g', '--glob', '--iglob')
  const moved = paths.some((path) => path !== '.') && globs.some(isAnchored)
  const followsLinks = options.has('-L', '--follow')
  const sweep =
    options.unknown || moved ? everyFile({ followsLinks }) : ripgrepFiles(choosing, followsLinks)
  const roots = paths.length ? paths : ['.']
  if (options.has('--files') && !followsLinks) {
    return { ...reading(reads(roots), options.unknown), names: reads(roots, sweep) }
  }
  const patterns = options.values('-f', '--file')
  const filtersInput = isPiped && !paths.length && !patterns.length && !options.has('--files')
  return reading([...reads(patterns), ...reads(filtersInput ? [] : roots, sweep)], options.unknown)
}

const FIND_ALONE = /^([!(),]|-(a|and|o|or|not|print0?|prune|empty|ls|quit|depth|xdev|executable))$/
const FIND_WITH_VALUE =
  /^-(i?(name|path|regex|wholename)|type|(max|min)depth|size|[acm](time|min)|newermt|perm|user|printf|regextype)$/

/** It prints only names, so what lies below its folders needs no check. */
function find(args: string[]): Usage {
  const [mode = ''] = args
  // Links can lead it anywhere.
  if (/^-[HL]$/.test(mode)) return reading(find(args.slice(1)).touches ?? [], mode)

  const first = args.findIndex((arg) => /^-|^[!(]$/.test(arg))
  const folders = first < 0 ? args : args.slice(0, first)
  const roots = folders.length ? folders : ['.']
  const touches = reads(roots)
  const reached = (end: number): Sweep =>
    everyFile({ tests: findFilters(args, folders.length, end) })
  for (let at = folders.length; at < args.length; at++) {
    const arg = args[at] ?? ''
    if (arg === '-newer') touches.push(...reads(args.slice(++at, at + 1)))
    else if (FIND_WITH_VALUE.test(arg)) at++
    else if (arg === '-delete') return reading(writes(roots, reached(at)), arg)
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const unclear = `${cite(`find ${arg}`)} runs another command`
      return { touches: reads(roots, reached(at)), unclear, wraps: args.slice(at + 1) }
    } else if (!FIND_ALONE.test(arg)) return reading(reads(roots, reached(at)), arg)
  }
  const printed = args.findIndex((arg) => arg.startsWith('-print'))
  return { ...reading(touches), names: reads(roots, reached(printed < 0 ? args.length : printed)) }
}

/** The tests by name that every file must have passed to get as far as the argument at `end`. */
function findFilters(args: string[], start: number, end: number): string[] {
  if (args.some((arg) => /^([!(,]|-(o|or|not))$/.test(arg))) return []
  const filters: string[] = []
  for (let at = start; at < end; at++) {
    const arg = args[at] ?? ''
    if (/^-i?name$/.test(arg)) filters.push(arg, args[at + 1] ?? '')
    if (FIND_WITH_VALUE.test(arg) || arg === '-newer') at++
  }
  return filters
}

export const searchers: [string, Program][] = [
  ...named('grep egrep fgrep', grep),
  ...Object.entries({ rg, find }),
]
