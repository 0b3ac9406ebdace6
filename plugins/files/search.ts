import { Readable } from 'node:stream'
import { z } from 'zod'
import {
  findProgram,
  idOf,
  Refusal,
  route,
  shell,
  type Child,
  type Route,
} from '../../gateway/api.ts'
import { pathShape, type Locate } from './place.ts'

const MOST_MATCHES = 500
// Closing its input ends it. `stop` would also end whatever the agent has left running.
const SEARCH = 'exec 3<&0; { read -r _ <&3 || kill $$; } >/dev/null 2>&1 & exec rg "$@" </dev/null'
const FLAGS =
  `--no-config --no-messages --no-require-git --no-ignore-parent --hidden --line-buffered
  --null --line-number --max-filesize=10M --max-columns=300 --max-columns-preview --crlf`.split(
    /\s+/,
  )
/** A name may hold line ends, so this note on one file would pass for the start of the next's name. */
const BINARY_NOTE = /^.*: WARNING: stopped searching binary file [^\n]*\n/s

const words = z
  .string()
  .max(1000)
  .regex(/^[^\0]*$/)
const query = z.object({
  text: words.min(1),
  path: pathShape.default(''),
  include: words.default('').describe('Patterns such as `src, *.ts`'),
  exclude: words.default(''),
  regex: z.stringbool().default(false),
  matchCase: z.stringbool().default(false),
})

export function searchRoute(locate: Locate): Route {
  return route({
    name: 'GET /api/chats/:id/matches',
    summary:
      'Searches files. Each line is `{path, line, text}`; the last may be `{more}` or `{error}`',
    query,
    returns: 'application/x-ndjson',
    async handle(request, reply) {
      if (!findProgram('rg'))
        throw new Refusal('unavailable', 'Searching needs ripgrep. Install it where Postern runs.')
      const { workspace, granted } = await locate(idOf(request), request.query.path)
      const child = await workspace.spawn(shell(SEARCH, ...argumentsOf(request.query)))
      reply.raw.once('close', () => child.stdin.end())
      const lines = Readable.from(matches(child, granted && `${granted}/`))
      return reply.type('application/x-ndjson').send(lines)
    },
  })
}

function argumentsOf({
  text,
  include,
  exclude,
  regex,
  matchCase,
}: z.infer<typeof query>): string[] {
  const globs = [...globsOf(include), ...globsOf(`${exclude},.git`).map((glob) => `!${glob}`)]
  return [
    ...FLAGS,
    matchCase ? '--case-sensitive' : '--ignore-case',
    ...(regex ? [] : ['--fixed-strings']),
    ...globs.map((glob) => `--glob=${glob}`),
    '-e',
    text,
    '.',
  ]
}

/** Commas part the patterns, except within braces. One that names a folder covers all in it. */
function globsOf(patterns: string): string[] {
  return patterns
    .split(/,(?![^{]*\})/)
    .map((pattern) => pattern.trim().replace(/^\.\//, '/').replace(/\/$/, ''))
    .filter(Boolean)
    .flatMap((glob) => [glob, `${glob.includes('/') ? '' : '**/'}${glob}/**`])
}

async function* matches(child: Child, prefix: string): AsyncGenerator<string> {
  const line = (entry: object): string => `${JSON.stringify(entry)}\n`
  let [rest, count] = ['', 0]
  for await (const chunk of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
    rest += chunk
    for (const [whole, name = '', number, text] of rest.matchAll(/([^\0]*)\0(\d+):([^\n]*)\n/gy)) {
      if (++count > MOST_MATCHES) return yield line({ more: true })
      rest = rest.slice(whole.length)
      const path = prefix + name.replace(BINARY_NOTE, '').slice('./'.length)
      yield line({ path, line: Number(number), text: text?.trim() })
    }
  }
  // It also fails, silently, if it could not read some file.
  const { code, stderr } = await child.exited
  if (code === 2 && stderr && !stderr.includes('No files were searched'))
    yield line({ error: stderr.replace(/^rg: /, '').trim() })
}
