// What a call would do, read from its arguments. What is not certain is `other`, which gets a card.
import type { Act } from '../../policy/contract.ts'
import type { Question } from '../chat/events.ts'
import type { Params } from './contract.ts'
import { asText, isObject } from './json.ts'
import { shownPath } from './tools.ts'

export interface CallFacts {
  /** ACP's kind of tool. */
  kind: string
  input: Params
  /** What it names besides, in locations and diffs. */
  paths: string[]
}

const PATH_KEY = /(path|file|dir|directory|folder)s?$|^(cwd|source|destination|target|from|to)$/i
const FOLDER_KEY = /^(cwd|directory|dir_path|working_dir|workdir)$/
/** Beside a command, these change neither what runs nor where. */
const IDLE_KEY =
  /^(command|description|explanation|summary|__tool_use_purpose|timeout|(run_in|is)_background)$/
const INCLUDE_KEY = /^(include|include_?pattern|glob|file_type)$/i
const UNIGNORE_KEY = /ignore(?!_?case)/i
const CODE = 'c|cc|cpp|cs|css|go|h|hpp|html|java|jsx?|kt|md|mjs|php|py|rb|rs|svelte|swift|tsx?|vue'
const ONLY_CODE = new RegExp(
  `^((\\w[\\w-]*/|\\*\\*/)*[\\w*-]+\\.)?(${CODE}|\\{(${CODE})(,(${CODE}))*\\})$`,
)

export function readAct(call: CallFacts, folder: string): Act {
  return readKnown(call, folder) ?? unclear(call.kind)
}

/** The prefix keeps whatever an agent calls a tool apart from the names that rules rely on. */
export function unclear(what: string): Act {
  return { capability: 'other', name: `unclear: ${what}` }
}

/** Puts an act on a permission card, in place of any earlier one, and shows all that it holds. */
export function withAct(given: Question, act: Act): Question {
  const question = { ...given, act, text: undefined }
  switch (act.capability) {
    case 'shell':
      return { ...question, title: 'Run a command', command: act.command }
    case 'read':
    case 'write': {
      const paths = act.paths.filter((path) => !given.diffs?.some((diff) => diff.path === path))
      const title =
        act.capability === 'write' ? given.title : act.search ? 'Search in files' : 'Read'
      return { ...question, title, paths: paths.length ? paths : undefined }
    }
    case 'fetch': {
      if (!act.url) return { ...question, title: 'Search the web' }
      const input = given.input ?? JSON.stringify({ url: act.url }, null, 2)
      return { ...question, title: 'Fetch a web page', input }
    }
    case 'mcp':
      return { ...question, title: `@${act.server}/${act.tool}` }
    case 'other':
      return { ...question, text: `Rules know this call as “${act.name}”.` }
  }
}

function readKnown({ kind, input, paths: located }: CallFacts, folder: string): Act | undefined {
  if (kind === 'execute') return readCommand(input, folder)
  if (kind === 'fetch') return readFetch(input)

  const argued = pathsIn(input)
  // Some tools expand these, and others take them as they are.
  if (argued.some((path) => path.includes('://'))) return undefined
  const paths = [...new Set([...argued, ...located].map((path) => shownPath(path, folder)))]
  if (!paths.length || !paths.every(isPlain)) return undefined
  switch (kind) {
    case 'read':
      return { capability: 'read', paths }
    case 'search':
      return keepsToTracked(input) ? { capability: 'read', paths, search: true } : undefined
    case 'edit':
    case 'delete':
      return { capability: 'write', paths }
    case 'move':
      return paths.length > 1 ? { capability: 'write', paths } : undefined
    default:
      return undefined
  }
}

function readCommand(input: Params, workspace: string): Act | undefined {
  const command = asText(input.command)
  const [place, ...unknown] = setIn(input).filter(([key]) => !IDLE_KEY.test(key))
  if (!command || unknown.length) return undefined
  if (!place) return { capability: 'shell', command }
  const folder = FOLDER_KEY.test(place[0]) ? shownPath(asText(place[1]) ?? '', workspace) : ''
  if (!isPlain(folder)) return undefined
  return { capability: 'shell', command, folder: folder === '.' ? undefined : folder }
}

function readFetch({ url, query }: Params): Act | undefined {
  if (typeof url === 'string' && URL.canParse(url)) return { capability: 'fetch', url }
  return url == null && typeof query === 'string' ? { capability: 'fetch' } : undefined
}

/** To ripgrep, a pattern of files to include outranks .gitignore, so `*` would reach `.env`. */
function keepsToTracked(input: Params): boolean {
  return setIn(input).every(([key, value]) =>
    INCLUDE_KEY.test(key) ? ONLY_CODE.test(asText(value) ?? '') : !UNIGNORE_KEY.test(key),
  )
}

function pathsIn(value: unknown, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => pathsIn(each, key))
  if (isObject(value)) return setIn(value).flatMap(([name, each]) => pathsIn(each, name))
  return typeof value === 'string' && PATH_KEY.test(key) ? [value] : []
}

function setIn(input: Params): [string, unknown][] {
  return Object.entries(input).filter(
    ([, value]) => value != null && value !== false && value !== '',
  )
}

function isPlain(path: string): boolean {
  return /^[^~$][^*\0]*$/.test(path) && !path.startsWith('*')
}
