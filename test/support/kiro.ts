// The Kiro simulator, for any test. stand-ins/kiro/script.js lists the words that drive it, and
// files.js its knobs.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { vi } from 'vitest'
import { ROOT, scratch, startGateway, writeFiles } from './gateway.ts'

export const KIRO_BIN = join(ROOT, 'test/stand-ins/kiro/kiro-cli')

export function signInFolder(userHome) {
  return join(userHome, '.local/share/kiro-cli')
}

/** Signs in, and sets the knobs of every process that starts from now on. */
export function signIn(userHome, options = {}) {
  const { email = 'dev@example.com', accountType = 'BuilderId', expired, ...knobs } = options
  writeFiles(signInFolder(userHome), {
    'knobs.json': JSON.stringify(knobs),
    'data.sqlite3': JSON.stringify({ accountType, email, expired }),
  })
}

export function signOut(userHome) {
  rmSync(join(signInFolder(userHome), 'data.sqlite3'), { force: true })
}

/** Answers a device code, as its user would in a browser. */
export function answerCode(userHome, code, answer = 'approve') {
  writeFiles(signInFolder(userHome), { [`device-${code}`]: answer })
}

/** Resolves with Kiro's step once it passes `check`. Nothing announces a change, so this polls. */
export function kiroStep(gateway, check) {
  const look = async () => {
    const step = await gateway.step('kiro')
    if (!check(step)) throw new Error(`Not yet ${check}: ${JSON.stringify(step)}`)
    return step
  }
  return vi.waitFor(look, { timeout: 45_000, interval: 50 })
}

/** As `startGateway`, with the simulator as its agent. `files` become the default project. */
export function startKiroGateway({ knobs, signedIn = true, engine, files, env, ...options } = {}) {
  const { userHome = scratch() } = options
  signIn(userHome, knobs)
  if (!signedIn) signOut(userHome)
  const project = files && { POSTERN_PROJECT: scratch(files) }
  const kiro = {
    POSTERN_AGENT: 'kiro',
    POSTERN_KIRO_BIN: KIRO_BIN,
    POSTERN_KIRO_ENGINE: engine,
    ...project,
  }
  return startGateway({ ...options, userHome, env: { ...kiro, ...env } })
}

/** The frames that the simulator's processes have received, in order: all, or those of a method. */
export function received(userHome, method) {
  return logOf(userHome).filter((entry) => !entry.launch && (!method || entry.method === method))
}

/** The `args` and `env` of each `kiro-cli acp` so far. */
export function launches(userHome) {
  return logOf(userHome).flatMap((entry) => entry.launch ?? [])
}

/** Without the workspace for checks, where the engine is first unpacked and tried. */
function logOf(userHome) {
  const file = join(signInFolder(userHome), 'received.jsonl')
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []
  return lines
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .filter(({ workspace }) => !workspace?.endsWith('/checks'))
}
