import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { check } from '../../plugins/kiro/check.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { KIRO_BIN, launches, signIn, signInFolder, signOut } from '../support/kiro.ts'
import { need } from '../support/shared.ts'
import { decide, kiroChat, promptOf } from './support.ts'

test('a relative bin is launched on v3 with a key, and a shared engine', async () => {
  const env = { POSTERN_KIRO_BIN: relative(process.cwd(), KIRO_BIN), KIRO_API_KEY: 'ksk_test' }
  const { gateway, chat, got } = await kiroChat({ env, signedIn: false })
  expect((await gateway.fetch('/readyz')).status).toBe(200)
  expect((await chat.ask('say hello')).text).toBe('hello')

  const [launch] = launches(gateway.userHome)
  expect(launch.args).toEqual(['acp', '--agent-engine', 'v3', '--auth-method', 'cli'])
  expect(launch.env).toMatchObject({ KIRO_NO_AUTO_UPDATE: '1', KIRO_API_KEY: 'ksk_test' })
  expect(launch.env.KIRO_RUNTIME_DIR).toContain(join(gateway.state, 'tools/kiro/engines'))
  expect(existsSync(join(launch.env.KIRO_RUNTIME_DIR, 'engine'))).toBe(true)
  expect(readdirSync(signInFolder(gateway.userHome))).not.toContain('engine')
  expect(got('initialize')[0].params.clientCapabilities._meta.kiro).toEqual({
    userInput: true,
    mcpElicitation: true,
    settings: { workflows: { enabled: false } },
    streamingShellContent: true,
    openExternalUrl: true,
    secretStorage: true,
    telemetryEnabled: false,
  })
})

test('a missing binary is named, with the cure', async () => {
  const { gateway, chat } = await kiroChat({ env: { POSTERN_KIRO_BIN: '/nowhere/kiro-cli' } })
  const ready = await gateway.fetch('/readyz')
  expect([ready.status, (await ready.json()).reason]).toEqual([503, 'The agent is not installed.'])
  await chat.send('say hello')
  expect((await chat.openCard('retry')).text).toMatch(/\/nowhere\/kiro-cli.*POSTERN_KIRO_BIN/)
})

test.for([{}, { exitSignedOut: true }])(
  'signed out, a message waits for a sign-in made elsewhere: %j',
  async (knobs) => {
    const { gateway, chat } = await kiroChat({ signedIn: false, knobs })
    const ready = await gateway.fetch('/readyz')
    expect([ready.status, (await ready.json()).reason]).toEqual([503, 'The agent is signed out.'])
    await chat.send('say at last')
    const card = await chat.openCard('retry')
    expect(card.text).toMatch(/^Kiro is signed out\. .*\/login.*set-up page/)

    signIn(gateway.userHome)
    expect((await chat.turnEnd(1)).outcome).toBe('done')
    expect(chat.text()).toBe('at last')
  },
)

test('a sign-in that lapses costs neither the message nor the conversation', async () => {
  const { gateway, chat } = await kiroChat()
  await chat.ask('say one')
  signOut(gateway.userHome)
  await chat.send('recall')
  const first = await chat.openCard('retry')
  expect(first.text).toMatch(/Sign in to Kiro to send a prompt\. .*\/login/)
  await chat.answer(first, 'retry')
  await chat.openCard('retry')

  signIn(gateway.userHome)
  await chat.until(() => chat.text().endsWith('I remember: say one'))
  expect(promptOf(chat, 'recall').state).toBe('started')
  expect(chat.notices()).toEqual([])
})

test('the identity of a check follows the account and the binary', async () => {
  const [home, copy] = [scratch(), scratch()]
  cpSync(dirname(KIRO_BIN), copy, { recursive: true })
  const bin = join(copy, 'kiro-cli')
  const workspace = unconfined(home)
  const seen = new Set()
  for (const change of [
    () => signIn(home),
    () => signIn(home, { email: 'other@example.com', accountType: 'IamIdentityCenter' }),
    () => utimesSync(bin, 1, 1),
  ]) {
    change()
    seen.add(await check({ bin }, workspace))
  }
  writeFiles(home, { '.kiro/sessions/a.json': '{}' })
  seen.add(await check({ bin }, workspace))
  expect(seen.size).toBe(3)
  expect(workspace.run).toHaveBeenCalledTimes(4)
})

function unconfined(home) {
  vi.stubEnv('HOME', home)
  onTestFinished(() => vi.unstubAllEnvs())
  const run = vi.fn(({ command, args }) => {
    const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' })
    return { code: status, stdout, stderr }
  })
  return { home, run }
}

test.for(['auto', 'none'])('/drop leaves no process, confined by %s', async (confine, context) => {
  need(existsSync('/proc/self'), 'there is no /proc', context)
  const { gateway, chat } = await kiroChat({ env: { POSTERN_CONFINE: confine } })
  await chat.send('run echo going; exec sleep 600')
  await chat.answer(await chat.openCard(), 'allow')
  await chat.until(() => chat.items('tool')[0].tool.output === 'going\n')
  const mark = `POSTERN_WORKSPACE=${launches(gateway.userHome)[0].env.POSTERN_WORKSPACE}`

  await chat.send('/stop')
  expect((await chat.turnEnd(1)).outcome).toBe('stopped')
  expect(commandsWith(mark).join('\n')).toMatch(/engine\.js[^]*sleep 600|sleep 600[^]*engine\.js/)
  await chat.command('/drop')
  // The checkpoints' keeper is the gateway's own, and leaves by itself.
  expect(commandsWith(mark).filter((line) => !line.endsWith(' keeper '))).toEqual([])
})

function commandsWith(variable) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
      return read('environ').includes(variable) ? [read('cmdline').join(' ')] : []
    } catch {
      return []
    }
  })
}

test('v2 chats, asks, counts and compacts, and loads past the lock of a killed process', async () => {
  const { gateway, chat } = await kiroChat({ env: { POSTERN_KIRO_ENGINE: 'v2' } })
  const { card } = await decide(chat, 'run echo no; exit 3', 'allow')
  expect(card.command).toBe('echo no; exit 3')
  expect(chat.items('tool')[0].tool).toMatchObject({
    status: 'failed',
    exitCode: 3,
    output: 'no\n',
  })
  expect(chat.transcript).toMatchObject({ credits: 0.25, context: 2 })
  expect(launches(gateway.userHome)[0].args).toEqual(['acp', '--agent-engine', 'v2'])
  await chat.command('/model opus')

  await chat.command('/drop')
  expect((await chat.ask('recall')).text).toBe('I remember: run echo no; exit 3')
  expect((await chat.ask('options')).text).toContain('model=claude-opus-5')
  expect(await chat.command('/compact')).toMatch(/compacted the conversation/)
})
