// `kiro-cli acp`: checks the flags and the sign-in, then starts an engine.
import { spawn } from 'node:child_process'
import { cpSync, existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { knobs, readFlags, record, refuse, signInFolder, writeText } from './files.js'
import { upgradeAgents } from './project.js'
import { Failure, serve } from './rpc.js'

const V2_ONLY = ['agent', 'model', 'effort', 'trust-all-tools', 'trust-tools']
const FLAGS = {
  'agent-engine': { type: 'string' },
  'auth-method': { type: 'string' },
  agent: { type: 'string' },
  model: { type: 'string' },
  effort: { type: 'string' },
  'trust-tools': { type: 'string' },
  'trust-all-tools': { type: 'boolean', short: 'a' },
  verbose: { type: 'boolean', short: 'v' },
}

export async function acp(args, account) {
  record({ launch: { args: ['acp', ...args], env: process.env } })
  const flags = readFlags(args, FLAGS)
  const old = V2_ONLY.filter((name) => name in flags).map((name) => `--${name}`)
  const engine = flags['agent-engine'] ?? (old.length ? 'v2' : 'v3')
  if (!/^v[23]$/.test(engine)) refuse(`invalid value '${engine}' for '--agent-engine'`)
  if (engine === 'v3' && old.length) {
    refuse(`the following arguments are not supported with --agent-engine=v3: ${old.join(', ')}`)
  }
  if (!account) return signedOut()
  const readyAt = performance.timeOrigin + knobs.startMs
  if (engine === 'v2') return (await import('./v2.js')).start(readyAt)
  upgradeAgents()
  // As up to 2.35.1, the client is asked for tokens unless the flag says otherwise.
  relay([String(readyAt), flags['auth-method'] ?? 'client'])
}

function signedOut() {
  if (knobs.exitSignedOut) refuse('You are not logged in, please log in with kiro-cli login', 1)
  const initialize = () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: false, sessionCapabilities: {} },
    authMethods: [{ id: 'kiro-login', name: 'Kiro Login' }],
    agentInfo: { name: 'Kiro CLI Agent', version: '3.4.0' },
  })
  serve({ initialize }, () => {
    throw new Failure(-32000, 'Authentication required. Not logged in.')
  })
}

/** Beside the sign-in, unless KIRO_RUNTIME_DIR says otherwise. What is there already is trusted. */
function unpackEngine() {
  const folder = join(process.env.KIRO_RUNTIME_DIR ?? signInFolder, 'engine')
  try {
    if (!existsSync(folder)) {
      cpSync(import.meta.dirname, `${folder}.${process.pid}`, { recursive: true })
      renameSync(`${folder}.${process.pid}`, folder)
    }
    if (knobs.writesRuntime) writeText(join(folder, 'lock'), '')
  } catch (error) {
    refuse(`failed to extract the engine: ${error.message}`, 1)
  }
  return folder
}

/** The engine leads its own process group, and outlives a relay that is killed. */
function relay(args) {
  const engine = spawn(process.execPath, [join(unpackEngine(), 'engine.js'), ...args], {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  engine.stdin.on('error', () => {})
  process.stdin.pipe(engine.stdin)
  engine.stdout.pipe(process.stdout)
  engine.on('close', (code) => process.stdout.write('', () => process.exit(code ?? 0)))
}
