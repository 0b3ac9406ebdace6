// What the simulator keeps on disk. Knobs and the log sit beside the sign-in, because that is the
// one folder that a test and a confined agent both see.
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { parseArgs } from 'node:util'

const { HOME, KIRO_HOME = '' } = process.env
export const signInFolder = join(HOME, '.local/share/kiro-cli')
const obeyed = isAbsolute(KIRO_HOME) && !`${HOME}/`.startsWith(join(KIRO_HOME, '/'))
export const kiroHome = obeyed ? KIRO_HOME : join(HOME, '.kiro')

/** Read from knobs.json when a process starts. */
export const knobs = {
  /** From the launch to the reply to `initialize`. */
  startMs: 0,
  /** From opening a session to the update that first lists the models. */
  modelsMs: 30,
  /** From a prompt to `turn_start`. A cancel in between is lost. */
  turnStartMs: 0,
  /** `session/load` never answers. */
  hangOnLoad: false,
  /** Stored sessions are not found. */
  forgetSessions: false,
  /** Like a release that knows nothing of `requireExisting`. */
  lenientLoad: false,
  /** Like a 2.x release, which exits when it is signed out. */
  exitSignedOut: false,
  /** Sessions begin with autopilot off, so a turn that changes files ends with a review. */
  supervised: false,
  /** Questions come as permission requests, whatever the client declared. */
  noUserInput: false,
  /** Compacting on request fails. */
  failCompact: false,
  /** The engine's folder is written at every start, so a read-only one is refused. */
  writesRuntime: false,
  /** `contentCollection` stays on, whatever it is set to. */
  alwaysCollects: false,
  /** Rule files have no effect. */
  ignoresRules: false,
  /** A fork holds the whole conversation, whatever message it names. */
  forksWhole: false,
  /** Like a release with no methods for workflows or knowledge bases. */
  lacksFeatures: false,
  /** The steps that it takes on hearing of a late Allow, in place of the allowed one. */
  afterAllow: '',
  /** Like a release that cannot reconnect MCP servers, or fetch their prompts and resources. */
  noMcpMethods: false,
  /** How long a connection to an MCP server may take, unless its entry says. */
  mcpMs: 60_000,
  /** What `login` prints instead of a code, before it waits for ever. */
  loginStuck: '',
  ...readJson(join(signInFolder, 'knobs.json')),
}

export function bucketOf(cwd) {
  return createHash('sha256').update(cwd).digest('hex').slice(0, 16)
}

export const signInFile = join(signInFolder, 'data.sqlite3')

/** `whoami` still reports such a sign-in, and only a prompt fails. */
export function isExpired() {
  return readJson(signInFile)?.expired === true
}

export function isSignedIn() {
  return existsSync(signInFile) || Boolean(process.env.KIRO_API_KEY)
}

/** Logs a launch, or a frame from the client. */
export function record(entry) {
  if (!existsSync(signInFolder)) return
  const line = JSON.stringify({ ...entry, workspace: process.env.POSTERN_WORKSPACE })
  appendFileSync(join(signInFolder, 'received.jsonl'), `${line}\n`)
}

export function refuse(message, code = 2) {
  console.error(`error: ${message}`)
  process.exit(code)
}

export function readFlags(args, options) {
  try {
    return parseArgs({ args, options }).values
  } catch (error) {
    return refuse(error.message)
  }
}

export function readJson(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
}

export function readText(file) {
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined
}

export function writeText(file, text) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}
