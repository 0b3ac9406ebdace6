// Holds the manual's limits to the code's constants.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createContext, runInContext } from 'node:vm'
import { expect, test } from 'vitest'
import { ROOT } from '../support/gateway.ts'

/** By page and then by source file, what the page must say. Braces hold sums of the file's constants. */
const CLAIMS = {
  limits: {
    'gateway/chat/wording.ts': [
      'a paste | {MESSAGE_CHARS} characters',
      'A quoted message | {QUOTE_CHARS} characters',
    ],
    'gateway/chat/queue.ts': ['waiting in one chat | {MAX_WAITING} |'],
    'gateway/cards/answer.ts': ['typed answer | {ANSWER_CHARS} characters'],
    'gateway/chat/events.ts': [
      'An attachment | {UPLOADS.bytes / MB} MB',
      'with one message | {UPLOADS.files} |',
    ],
    'gateway/files/outgoing.ts': [
      'sent back | {MAX_BYTES / MB} MB, and {MAX_SPOOL_BYTES / MB} MB in {KEEP_MS / DAY} days',
    ],
    'gateway/chat/commands/shell.ts': [
      'A shell line | {LINE_BYTES / 1000} kB',
      "line's output | {2 * KEPT_CHARS} characters",
    ],
    'gateway/workspace/script.ts': ['kB and {LONG_MS / MINUTE} minutes'],
    'gateway/chat/search.ts': ['of chats | {MAX_TERMS} words'],
    'gateway/chat/commands/undo.ts': ['shows | {DIFF_CHARS} characters'],
    'gateway/delivery/markdown.ts': ['in a chat app | {MAX_URL_CHARS} characters'],
    'gateway/agent/connection.ts': ['ACP message | {MAX_LINE_CHARS / MiB} MiB'],
    'gateway/agent/tools.ts': ["call's output | {OUTPUT_CHARS} characters"],
    'gateway/agent/json.ts': [
      'arguments | {MAX_DEPTH} levels',
      '`config.json` | {MAX_DEPTH} levels',
    ],
    'gateway/agent/file-diff.ts': ['diff | {MAX_EDITS} changed lines'],
    'gateway/chat/questions.ts': ['waits on | {MAX_OPEN_CARDS} |'],
    'gateway/cards/form.ts': ['in a form | {MAX_FIELDS} |'],
    'gateway/agent/incoming.ts': ['no sense | {COMPLAINTS_PER_TURN} in a turn'],
    'gateway/agent/session.ts': ['told to | {CANCEL_MS / 1000} s'],
    'gateway/workspace/spawner.ts': ['for Postern | {OUTPUT_BYTES / MiB} MiB'],
    'gateway/http/server.ts': [
      'JSON body | {BODY_BYTES / MiB} MiB | 413',
      'on a socket | {BODY_BYTES / MiB} MiB',
    ],
    'gateway/workspace/workspaces.ts': ['state folder | {LAST_GID - FIRST_GID} |'],
    'gateway/cards/cards.ts': ['across chats | {LISTED} |'],
    'gateway/guard/decisions.ts': ["policy's log | {KEPT} |"],
    'plugins/kiro/workflows/order.ts': ['a workflow | {MAX_INPUTS} |'],
    'plugins/kiro/mcp/secrets.ts': ['{MAX_KEYS} values of {MAX_CHARS} characters'],
  },
  'command-line': { 'gateway/store/reserve.ts': ['holds back {RESERVE_BYTES / MiB} MiB'] },
  chats: { 'gateway/agent/blocks.ts': ['{INLINE_BYTES / MB} MB together'] },
  security: { 'gateway/access/pairing.ts': ['At most {OPEN_CODES} are open'] },
  policy: {
    'gateway/guard/agent-config.ts': ['{MAX_FILES} files of {MAX_BYTES / 1000} kB each'],
  },
  rules: {
    'policy/rule-text.ts': [
      '{MAX_RULES} rules, {MAX_CHARS / 1024} KiB',
      'Brackets {MAX_DEPTH} deep; {MAX_OPERATORS} operators',
    ],
    'policy/shell/examine.ts': [
      '{MAX_CHARS} characters, {MAX_COMMANDS} commands',
      'scripts {MAX_NESTING} deep',
    ],
    'policy/shell/syntax.ts': ['{PARSE_MS / 1000} s to parse', '{MAX_DEPTH} levels of brackets'],
    'policy/shell/folders.ts': ['{MAX_FOLDERS} folders to'],
    'policy/findings.ts': ['A path | {MAX_PATH_CHARS} characters'],
    'policy/rules.ts': ['{MAX_EVALUATIONS} evaluations'],
    'policy/decide.ts': ['{MAX_OFFER} things'],
    'gateway/guard/real-paths.ts': [
      '{MAX_ENTRIES} names, {MAX_BYTES / MiB} MiB, {ANSWER_MS / 1000} s',
    ],
  },
  undo: {
    'gateway/checkpoint/checkpoints.ts': [
      '{LIMITS.files} files and folders, {LIMITS.bytes / GB} GB in all',
      '{LIMITS.fileBytes / MB} MB in one file',
      'past {LIMITS.checkpoints} of them, or past about {LIMITS.historyBytes / GB} GB',
    ],
    'gateway/undo/review.ts': ['lists up to {LISTED_FILES} files'],
  },
  review: {
    'gateway/checkpoint/keeper/patch.ts': ['Over {PATCH_BYTES / MB} MB of diff'],
    'plugins/review/index.ts': ['Over {LISTED_FILES} files'],
    'web/src/lib/changes/hunks.ts': ['Over {LINE_CHARS} characters in a line'],
  },
  git: {
    'plugins/git/change-routes.ts': ['shows {LISTED_FILES} files'],
    'plugins/git/changes.ts': ['over {STAGED_MB} MB is not staged'],
    'plugins/git/conflicts.ts': ['or over {TEXT_BYTES / MB} MB'],
  },
  files: {
    'plugins/files/reading.ts': ['to edit | {EDITABLE_BYTES / MB} MB', '{MOST_ENTRIES} entries'],
    'gateway/chat/events.ts': ['An upload | {UPLOADS.bytes / MB} MB'],
    'plugins/files/search.ts': ['A search | {MOST_MATCHES} lines'],
  },
  telegram: {
    'plugins/telegram/files.ts': ['up to {DOWNLOAD_MIB} MiB'],
    'plugins/telegram/menu.ts': ['holds {MAX_COMMANDS} names'],
    'gateway/delivery/views.ts': ['{DIFF_CHARS} characters of a diff'],
  },
  slack: {
    'plugins/slack/chunks.ts': ['or {MESSAGE_BYTES} bytes'],
    'plugins/slack/budget.ts': ["{PER_MINUTE['chat.startStream']} new streams a minute"],
    'plugins/slack/files.ts': ['Files can be {MAX_BYTES / MB} MB'],
  },
  forges: {
    'gateway/forge/rest.ts': ['up to {SHORT_WAIT_MS / 1000} s is sat out', '{MOST_PAGES} pages'],
  },
  kiro: {
    'plugins/kiro/install/download.ts': ['at most {ARCHIVE_BYTES / GiB} GiB'],
    'gateway/install/unpack.ts': ['{UNPACKED_BYTES / GiB} GiB unpacked'],
    'plugins/kiro/v3/preview.ts': ['is over {MAX_FILE_BYTES / MiB} MiB'],
  },
  'kiro-servers': {
    'plugins/kiro/print.ts': ['can be {JSON_BYTES / MiB} MiB'],
    'gateway/agent/json.ts': ['{MAX_DEPTH} levels deep'],
    'plugins/kiro/mcp/paste.ts': ['hold {MAX_SERVERS} servers'],
    'plugins/kiro/mcp/live.ts': ['shown up to {TEXT_CHARS} characters'],
    'plugins/kiro/global/own.ts': ['{MAX_FILES} files and {MAX_BYTES / MiB} MiB'],
    'plugins/kiro/global/routes.ts': ['Up to {MAX_CHARS} characters'],
  },
  'kiro-features': {
    'plugins/kiro/inventory/files.ts': ['{MAX_FILES} files, {MAX_BYTES / 1000} kB of each'],
    'plugins/kiro/inventory/parse.ts': ['{FRONT_MATTER_CHARS} characters of front matter'],
    'plugins/kiro/inventory/hook-files.ts': ['{DEFAULT_SECONDS} seconds', 'up to {MAX_SECONDS}.'],
  },
  tools: { 'plugins/tools/desk.ts': ['can be {MAX_TOOLS} tools'] },
  terminal: {
    'plugins/terminal/terminals.ts': ['{MOST_IN_CHAT} terminals, and a gateway {MOST_IN_ALL}'],
  },
  previews: { 'plugins/previews/document.ts': ['up to {FILE_BYTES / 1000} kB'] },
  schedules: {
    'plugins/schedules/schedules.ts': ['There can be {MAX_SCHEDULES},'],
    'plugins/schedules/webhook.ts': ['up to {BODY_BYTES / MiB} MiB'],
  },
  worker: { 'plugins/worker/prompts.ts': ['up to {MOST_PARTS} sub-issues'] },
  markdown: {
    'web/src/lib/markdown/blocks.ts': ['A text | {LONGEST} characters'],
    'web/src/lib/markdown/lex.ts': [
      'nested {DEEPEST} deep',
      '{LONGEST_MS / 1000} seconds of reading',
    ],
    'web/src/lib/markdown/maths/delimiters.ts': ['A formula | {LONGEST} characters'],
  },
}

const UNITS = { MB: 1e6, GB: 1e9, MiB: 2 ** 20, GiB: 2 ** 30, MINUTE: 60_000, DAY: 86_400_000 }
const CONSTANT = /^(?:export )?const ([A-Z_]+|\[[A-Z_, ]+\])(?:: \w+)? = (\{\n[^]*?\n\}|.*)$/gm

const read = (path) => readFileSync(join(ROOT, path), 'utf8')
const pageOf = (name) => read(`docs/${name}.md`).replace(/\s+/g, ' ')

/** From its text, so that no constant has to be exported for a test. */
function constantsOf(file) {
  const context = createContext({ ...UNITS })
  for (const [, name, value] of read(file).matchAll(CONSTANT)) {
    try {
      runInContext(`var ${name} = ${value}`, context)
    } catch {
      // It is no plain figure. A claim that needs it fails below.
    }
  }
  return context
}

function claimsOn(page) {
  return Object.entries(CLAIMS[page]).flatMap(([file, claims]) => {
    const constants = constantsOf(file)
    const figure = (_, sum) => runInContext(sum, constants).toLocaleString('en')
    return claims.map((claim) => claim.replace(/\{(.+?)\}/g, figure))
  })
}

test.for(Object.keys(CLAIMS))('the limits in docs/%s.md are those of the code', (page) => {
  expect(claimsOn(page).filter((claim) => !pageOf(page).includes(claim))).toEqual([])
})

test('docs/limits.md has no figure that is not checked', () => {
  const page = pageOf('limits')
  const checked = claimsOn('limits').map((claim) => [page.indexOf(claim), claim.length])
  const unchecked = [...page.matchAll(/\d[\d,]*/g)].filter(
    ({ index }) => !checked.some(([from, length]) => index >= from && index < from + length),
  )
  expect(unchecked.map(({ index }) => page.slice(index - 30, index + 20))).toEqual([])
})
