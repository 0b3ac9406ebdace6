import { createWriteStream, existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { Readable, type Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { setFlagsFromString } from 'node:v8'
import { createGzip } from 'node:zlib'
import { trustLevels } from '../../policy/contract.ts'
import { settlesWithin } from '../deadline.ts'
import { describe, type Diagnosis } from '../doctor/doctor.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Plugin } from '../plugin/contract.ts'
import { StateFolder } from '../store/state-folder.ts'
import { size } from '../text.ts'
import { askGateway, textOf, type Order, type Output } from './control.ts'
import { installService, serviceStatus, uninstallService } from './service.ts'
import { stopOnSignal } from './signals.ts'

export interface Invocation {
  argument?: string
  /** The words after that, for a command whose usage has an ellipsis. */
  more: string[]
  /** Those that describe a call's situation. */
  trust?: string
  role?: string
  project?: string
  place?: string
  chat?: string
  demo?: boolean
  report?: string
  /** A function, so that a command which only talks to the gateway need not load them. */
  bundled(): Promise<Plugin[]>
}

interface CliCommand {
  usage?: string
  summary: string
  /** Returns the exit status, if that is not 0. */
  run(invocation: Invocation): Promise<number | void> | number | void
}

const STATUS_MS = 3000

const state = new StateFolder(process.env)
// Reaching the gateway moves this process into the state folder.
const startFolder = process.cwd()

export const commands: Record<string, CliCommand> = {
  serve: {
    usage: '[--demo]',
    summary: 'Run the gateway in the foreground (the default)',
    run: serve,
  },
  status: { summary: 'Say where the gateway serves, or fail if it does not', run: status },
  link: { summary: 'Print a one-time sign-in address for a browser', run: print('link') },
  greet: { summary: 'Print such an address, and what is still to set up', run: print('greet') },
  pair: {
    usage: '[code…]',
    summary: 'Sign in the browser that shows a code, or print one for a chat app',
    run: (invocation) =>
      print('pair', [invocation.argument, ...invocation.more].join(''))(invocation),
  },
  token: { summary: 'Print a new bearer token for scripts', run: print('token') },
  'reset-token': { summary: 'Sign every browser and script out', run: print('reset-token') },
  doctor: {
    usage: '[--report <file>]',
    summary: 'Try everything, and say how to fix what fails',
    run: doctor,
  },
  policy: {
    usage: 'test [--trust|--role|--project|--place|--chat <value>] [capability] <call>…',
    summary: 'Say what policy would decide on a call, and by which rule',
    run: policy,
  },
  audit: { summary: 'Print the log of sign-ins and decisions, as JSON lines', run: print('audit') },
  backup: {
    usage: '[file|-]',
    summary: 'Write the settings, chats and workspaces to a .tar.gz',
    run: backup,
  },
  restore: {
    summary: 'In the image, as root: take a backup from standard input',
    // There the start script does it, and never comes here.
    run() {
      const cure = 'Stop Postern, and unpack the backup into an empty state folder'
      throw new Refusal('invalid', `That is for the image. ${cure}: see docs/command-line.md.`)
    },
  },
  service: {
    usage: 'install|uninstall|status',
    summary: 'Manage a systemd user unit',
    run: service,
  },
}

async function serve(invocation: Invocation): Promise<void> {
  const { openGateway } = await import('../main.ts')
  const env = invocation.demo ? { ...process.env, POSTERN_AGENT: 'demo' } : process.env
  const gateway = await openGateway(await invocation.bundled(), env)
  const url = await gateway.serve()
  stopOnSignal(gateway)
  // Streamed chunks die young, and V8 would answer their number with up to 100 MiB more room.
  setFlagsFromString('--semi-space-growth-factor=1')
  console.log(`Postern is serving at ${url}`)
  // A link is a key, so it is kept out of log files unless the demo was asked for.
  if (invocation.demo || process.stdout.isTTY)
    console.log(await textOf(await gateway.orders.greet()))
  else console.log('For a sign-in link, run: postern link')
}

/** Has the running gateway carry out an order. Most can also be done with the state folder alone. */
async function order<Result>(
  name: Order,
  invocation: Invocation,
  use: (output: Output) => Promise<Result>,
  argument?: string,
): Promise<Result> {
  const output = await askGateway(state, name, argument)
  if (output) return use(output)
  const owner = statSync(state.path, { throwIfNoEntry: false })?.uid
  const isOurs = owner === process.getuid?.() || (owner === undefined && name === 'doctor')
  if (['status', 'link', 'greet'].includes(name) || !isOurs) {
    const cure = 'Start it, or set POSTERN_HOME to its state folder.'
    throw new Refusal('unavailable', `No Postern is running on ${state.path}. ${cure}`)
  }
  process.chdir(startFolder)
  const { openGateway } = await import('../main.ts')
  const gateway = await openGateway(await invocation.bundled(), {
    ...process.env,
    POSTERN_LOG_LEVEL: 'error',
  })
  try {
    return await use(await gateway.orders[name](argument))
  } finally {
    await gateway.close()
  }
}

function print(name: Order, argument?: string): CliCommand['run'] {
  return (invocation) =>
    order(
      name,
      invocation,
      (output) => pipeline(Readable.from(output), process.stdout, { end: false }),
      argument,
    )
}

/** One that is suspended or stuck is running all the same. */
async function status(invocation: Invocation): Promise<void> {
  const answer = order('status', invocation, textOf)
  if (await settlesWithin(answer, STATUS_MS)) return void process.stdout.write(await answer)
  console.log(`A Postern is running on ${state.path}, but does not answer.`)
  process.exit(0)
}

function policy(invocation: Invocation): ReturnType<CliCommand['run']> {
  const { argument, more, trust, role, project, place, chat } = invocation
  if (argument !== 'test' || !more.length)
    throw new Refusal('invalid', `Say what to test, as in: postern policy test 'git push --force'`)
  requireOneOf('trust', trust, trustLevels)
  requireOneOf('role', role, ['owner', 'approver', 'member'])
  const trial = { words: more.join(' '), trust, role, project, place, chat }
  return print('policy', JSON.stringify(trial))(invocation)
}

function requireOneOf(option: string, given: string | undefined, known: readonly string[]): void {
  if (given !== undefined && !known.includes(given))
    throw new Refusal('invalid', `--${option} is one of ${known.join(', ')}.`)
}

async function doctor(invocation: Invocation): Promise<number> {
  const { findings, report } = JSON.parse(await order('doctor', invocation, textOf)) as Diagnosis
  for (const finding of findings) console.log(describe(finding))
  if (invocation.report) {
    const file = resolve(startFolder, invocation.report)
    await writing(file, async () => writeFileSync(file, report, { mode: 0o600 }))
    console.log(`\nA report, with secrets taken out, is in ${file}. Read it before you share it.`)
  }
  return findings.some((finding) => finding.state === 'failed') ? 1 : 0
}

async function backup(invocation: Invocation): Promise<void> {
  const packTo = (target: () => Writable) => (archive: Output) =>
    pipeline(Readable.from(archive), createGzip({ level: 1 }), target())
  if (invocation.argument === '-')
    return order(
      'backup',
      invocation,
      packTo(() => process.stdout),
    )

  const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '')
  const file = resolve(
    startFolder,
    invocation.argument ?? join(homedir(), `postern-${stamp}.tar.gz`),
  )
  if (existsSync(file)) throw new Refusal('conflict', `${file} exists already. Give another name.`)
  // Named only once it is whole. It is made first, so that the gateway can see who could read it.
  const part = `${file}.part`
  await writing(file, async () => {
    writeFileSync(part, '', { mode: 0o600, flag: 'wx' })
    try {
      await order(
        'backup',
        invocation,
        packTo(() => createWriteStream(part, { flush: true })),
        part,
      )
      renameSync(part, file)
    } finally {
      rmSync(part, { force: true })
    }
  })
  console.log(
    `Wrote ${file} (${size(statSync(file).size)}). It holds your tokens, so keep it private.`,
  )
}

function service({ argument }: Invocation): number | void {
  if (argument === 'install') return console.log(installService(state))
  if (argument === 'uninstall') return console.log(uninstallService())
  if (argument !== 'status')
    throw new Refusal('invalid', 'Say postern service install, uninstall or status.')
  const { running, text } = serviceStatus()
  console.log(text)
  return running ? 0 : 1
}

async function writing(file: string, write: () => Promise<void>): Promise<void> {
  await write().catch((error: unknown) => {
    if (error instanceof Refusal) throw error
    throw new Refusal('unavailable', `${file} cannot be written (${messageOf(error)}).`)
  })
}
