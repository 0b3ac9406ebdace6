import { cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Gateway, scratch } from '../support/gateway.ts'
import { KIRO_BIN, signIn, startKiroGateway } from '../support/kiro.ts'
import { startPuppetGateway } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'
import { until } from '../support/until.ts'
import { projectOf, relaunch } from './support.ts'
import { measure, timed, usageOf } from './measure.ts'

/** Runs `work` once a spare is ready, and waits for the next one. */
async function withSpare(gateway, work) {
  await gateway.logged(/A spare is ready/)
  const from = gateway.output.length
  const result = await work()
  await gateway.logged(/A spare is ready/, from)
  return result
}

function kiroGateway() {
  const env = { POSTERN_AGENT: 'kiro', POSTERN_KIRO_BIN: KIRO_BIN, POSTERN_SPARE: 'true' }
  const gateway = new Gateway({ env })
  signIn(gateway.userHome)
  return gateway
}

test('start-up and memory', async () => {
  console.log(`\n${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`)
  const gateway = await kiroGateway().start()
  await measure('Launch to /healthz', { unit: 'ms', goal: '350' }, async () => {
    await gateway.logged(/A spare is ready/, gateway.output.lastIndexOf('serving at'))
    return relaunch(gateway)
  })

  await measure(
    'Gateway memory, idle for 10 s with a spare',
    { unit: 'MiB', runs: 3, goal: '100' },
    async () => {
      await gateway.stop()
      await gateway.start()
      await sleep(10_000)
      return usageOf(gateway.process).mib
    },
  )
})

test.for([100, 20_000])('first token, %i files', async (files) => {
  const telegram = await startTelegram({ rateLimits: false })
  const owners = [0, 1, 2, 3, 4].map((run) => `telegram:${100 + run}`).join()
  const env = {
    ...telegram.env,
    POSTERN_OWNERS: owners,
    POSTERN_SPARE: 'true',
    POSTERN_PROJECT: projectOf(files),
  }
  const gateway = await startKiroGateway({ knobs: { startMs: 1500 }, env })
  const size = `${files.toLocaleString('en')} files`
  const firstToken = async () => {
    const chat = await gateway.newChat()
    await chat.send('say hello')
    await chat.until(() => chat.text())
  }
  const firstWords = (user) => {
    user.say('say hello')
    return until(telegram, () => [user.draft?.text, ...user.texts].join().includes('hello'))
  }
  await measure(`New chat to first token, socket, ${size}`, { unit: 'ms', goal: '150' }, () =>
    withSpare(gateway, () => timed(firstToken)),
  )
  await measure(
    `New chat to first token, Telegram, ${size}`,
    { unit: 'ms', runs: 5, goal: '150' },
    (run) => withSpare(gateway, () => timed(() => firstWords(telegram.user(100 + run, 'Owner')))),
  )
})

test.for([100, 20_000])('workspaces, %i files', async (files) => {
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: projectOf(files) })
  const size = `${files.toLocaleString('en')} files`
  const options = { unit: 'ms', runs: 3 }
  let chat
  await measure(`Making a workspace with no spare, ${size}`, options, async () => {
    chat = await gateway.newChat()
    return timed(() => chat.file('src/0/0.ts'))
  })
  await measure(`/apply of one changed file, ${size}`, options, async (run) => {
    await chat.ask(`sh('echo ${run} >changed')`)
    return timed(async () => expect(await chat.command('/apply')).toMatch(/1 file changed/))
  })
  await measure(`postern backup of three workspaces, ${size}`, options, () =>
    timed(async () => expect((await gateway.cli('backup', `${scratch()}/b.tgz`)).code).toBe(0)),
  )
  await measure(`postern doctor, ${size}`, options, () => timed(() => gateway.cli('doctor')))
})
