import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Gateway, scratch } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { KIRO_BIN, signIn, startKiroGateway } from '../support/kiro.ts'
import { startPuppetGateway } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'
import { until } from '../support/until.ts'
import { measure, timed } from './measure.ts'

const CHUNKS = 300_000

function projectOf(count) {
  const file = (index) => [`src/${index % 200}/${index}.ts`, `// ${index}\n${'x'.repeat(1500)}\n`]
  return repository(Object.fromEntries(Array.from({ length: count }, (_, index) => file(index))))
}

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
  const { port } = new URL(gateway.url)
  const healthy = () =>
    new Promise((resolve) => {
      const socket = connect(port, '127.0.0.1').on('error', () => resolve(false))
      socket.write('GET /healthz HTTP/1.0\r\n\r\n')
      socket.once('data', (data) => resolve(data.includes('200 OK')))
    })
  await measure('Launch to /healthz', { unit: 'ms', goal: '350' }, async () => {
    await gateway.logged(/A spare is ready/, gateway.output.lastIndexOf('serving at'))
    await gateway.stop()
    return timed(async () => {
      const started = gateway.start()
      while (!(await healthy())) await sleep(3)
      await started
    })
  })

  await measure(
    'Gateway memory, idle for 10 s with a spare',
    { unit: 'MiB', runs: 3, goal: '100' },
    async () => {
      await gateway.stop()
      await gateway.start()
      await sleep(10_000)
      return (
        /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${gateway.process.pid}/status`, 'utf8'))[1] / 1024
      )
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

test('throughput', async () => {
  const rate = async (gateway, prompt) => {
    const chat = await gateway.newChat()
    await chat.command('/model')
    const ms = await timed(() => chat.ask(prompt))
    expect(chat.text().length).toBeGreaterThanOrEqual(CHUNKS)
    return (1000 * CHUNKS) / ms
  }
  const options = { unit: 'chunks/s', runs: 5, goal: '150,000' }
  const kiro = await startKiroGateway()
  await measure('Agent to socket with the journal, Kiro’s dialect', options, () =>
    rate(kiro, `flood ${CHUNKS}`),
  )
  const plain = await startPuppetGateway()
  await measure('Agent to socket with the journal, plain ACP, a write per chunk', options, () =>
    rate(plain, `for (let n = 0; n < ${CHUNKS}; n++) say('word ')`),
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
