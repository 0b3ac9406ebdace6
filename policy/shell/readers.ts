// Programs that only read, given only these flags. What is left out writes, runs a program, follows
// links unseen, or takes the names of further files from a file.
import { everyFile } from '../sweeps.ts'
import { optionReader } from './options.ts'
import { named, reading, reads, writes, type Program, type Usage } from './usage.ts'

/** Their operands are files. */
const OF_FILES = {
  cat: '-AbeEnstTuv --number --show-all',
  'head tail': '-#qvz -nc= --lines= --bytes= --quiet',
  wc: '-clmwL --lines --words --bytes --chars',
  nl: '-bnsvwi=',
  'tac rev': '',
  cut: '-snz -bcdf= --delimiter= --fields= --characters= --complement',
  paste: '-s -d=',
  column: '-tx -sc=',
  sort: '-bdfghnMrRsuVzc -kt= --unique --reverse --numeric-sort --key=',
  comm: '-123',
  cmp: '-bls -n=',
  od: '-abcdovx -AjNt=',
  hexdump: '-Cv -ns=',
  base64: '-d -w= --decode',
  'md5sum sha1sum sha256sum sha512sum cksum': '-b',
  shasum: '-b -a=',
  stat: '-Lt -c= --format= --printf=',
  file: '-bi --mime --mime-type --brief',
  'realpath readlink': '-efm',
  df: '-hkiPT',
}

/** Their operands are files, or else they look at the folder that they are in. */
const OF_FOLDERS = {
  ls: `-1aAbBcCdfFgGhiklmnopqQrRsStuUvxX --all --almost-all --color? --human-readable --reverse
    --recursive --directory --classify --sort= --time-style= --group-directories-first`,
  du: '-abchkmsx -d= --max-depth= --summarize --human-readable --apparent-size --exclude=',
  tree: '-adfFhiCnps -LIP= --dirsfirst --gitignore --noreport --prune',
}

/** Their operands are text. */
const OF_TEXT = {
  'true false : whoami nproc sleep dirname': '',
  pwd: '-LP',
  basename: '-a -s=',
  which: '-a',
  type: '-aptP',
  uname: '-amnoprsv',
  id: '-gGnu',
  seq: '-w -s=',
  tr: '-cCdst',
}

function ofFiles(known: string, otherwise: string[]): Program {
  const read = optionReader(known)
  return (args) => {
    const { operands, unknown } = read(args)
    // BSD's programs take everything after the first operand for a file.
    const late = operands[0] === undefined ? [] : args.slice(args.indexOf(operands[0]))
    const paths = new Set([...operands, ...late.filter((arg) => !arg.startsWith('-'))])
    return reading(reads(paths.size ? [...paths] : otherwise), unknown)
  }
}

function ofText(known: string): Program {
  const read = optionReader(known)
  return (args) => reading([], read(args).unknown)
}

const uniqOptions = optionReader('-cdiu -fsw= --count')
function uniq(args: string[]): Usage {
  const { operands, unknown } = uniqOptions(args)
  // It writes to its second operand.
  const touches = [...reads(operands.slice(0, 1)), ...writes(operands.slice(1))]
  return reading(touches, unknown ?? operands[1])
}

const plainStrings = ofFiles('-a -n=', [])
/** It takes further arguments from the file after an `@`. */
function strings(args: string[], isPiped: boolean): Usage {
  const list = args.find((arg) => arg.startsWith('@'))
  return list ? reading([], list) : plainStrings(args, isPiped)
}

const diffOptions = optionReader(`-abBiNqrsuwy -UCWx= --brief --recursive --unified? --color?
  --side-by-side --exclude= --new-file --ignore-all-space`)
function diff(args: string[]): Usage {
  const { operands, unknown } = diffOptions(args)
  return reading(reads(operands, everyFile({ followsLinks: true })), unknown)
}

const jqOptions = optionReader(`-aCcejMnRrSs --raw-output --compact-output --sort-keys --slurp
  --tab --indent=`)
function jq(args: string[]): Usage {
  const { operands, unknown } = jqOptions(args)
  const [filter = '', ...paths] = operands
  // A filter can read the environment, and files of its own choice.
  const [reach] = /(?<![.\w])(env|import|include|modulemeta)\b|\bENV\b/.exec(filter) ?? []
  return reading(reads(paths), unknown ?? reach)
}

/** Up to the next `end`. Seds differ on one within brackets, so only simple brackets pass. */
const regex = (end: string): string => String.raw`([^${end}\\[\n]|\\.|\[\^?[\w .,-]+\])*[${end}]`
const ADDRESS = String.raw`(\d+|\$|/${regex('/')})`
const RANGE = String.raw`(${ADDRESS}(,(${ADDRESS}|\+\d+))?)?`
const REPLACE = ['/', '|', '#']
  .map((end) => String.raw`s[${end}]${regex(end)}([^${end}\\\n]|\\.)*[${end}][gip\d]*`)
  .join('|')
const STEP = `${RANGE}([pdq=]|${REPLACE})`
/** Other scripts can read, write and run things. */
const PRINTING_SCRIPT = new RegExp(`^${STEP}(; *${STEP})*;?$`)

const sedOptions = optionReader('-nErsuz -e= -i? --quiet --expression= --in-place?')
function sed(args: string[]): Usage {
  const options = sedOptions(args)
  const given = options.values('-e', '--expression')
  const scripts = given.length ? given : options.operands.slice(0, 1)
  const paths = options.operands.slice(given.length ? 0 : 1)
  // BSD's would take an operand before a flag for the script.
  const early = given.length && args[0]?.[0] !== '-' ? args[0] : undefined
  const odd = options.unknown ?? early ?? scripts.find((script) => !PRINTING_SCRIPT.test(script))
  if (!options.has('-i', '--in-place')) return reading(reads(paths), odd)
  return { ...reading([...reads(paths), ...writes(paths)], odd), readOnly: false }
}

/** With `-v` or `%n` it sets a variable, such as PATH. */
function printf([format = '']: string[]): Usage {
  const rest = format.replace(/%[-\d.]*[%sdfxbq]/g, '')
  return reading([], /^-|%/.test(rest) ? format : undefined)
}

/** Given anything else, it can set the clock or read a file. */
function date(args: string[]): Usage {
  const odd = args.find((arg) => !/^(\+.*|-u|-R|-I\w*)$/.test(arg))
  return reading([], odd)
}

/** Bash runs the subscript in `test -v 'a[$(…)]'`. */
function test(args: string[]): Usage {
  const [flag = '', ...paths] = args[0] === '!' ? args.slice(1) : args
  const isOfFile = paths.length === 1 && /^-[defrswxL]$/.test(flag)
  return isOfFile ? reading(reads(paths)) : reading([], args.join(' '))
}

function cd(args: string[]): Usage {
  const isPlain = args.length === 1 && !/^([-+~]|$)/.test(args[0] ?? '')
  return isPlain ? reading(reads(args)) : { unclear: 'it is not clear where “cd” leads' }
}

export const readers: [string, Program][] = [
  ...Object.entries(OF_FILES).flatMap(([names, known]) => named(names, ofFiles(known, []))),
  ...Object.entries(OF_FOLDERS).flatMap(([names, known]) => named(names, ofFiles(known, ['.']))),
  ...Object.entries(OF_TEXT).flatMap(([names, known]) => named(names, ofText(known))),
  ...Object.entries({ uniq, strings, diff, jq, sed, printf, date, test, cd }),
  ['[', (args) => test(args.at(-1) === ']' ? args.slice(0, -1) : args)],
  ['echo', () => reading([])],
]
