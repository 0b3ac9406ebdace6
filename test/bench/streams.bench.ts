// Text from an agent to a socket, through the gateway and through a relay that does nothing else.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { scratch } from '../support/gateway.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { PUPPET, startPuppetGateway } from '../support/puppet.ts'
import { startSlack } from '../support/slack.ts'
import { startTelegram } from '../support/telegram.ts'
import { quantile, report, timed, usageOf } from './measure.ts'

const CHUNKS = 300_000
const [CHATS, RATE, SECONDS] = [50, 200, 15]
/** Fifty agents that all compile their loop at once fill two cores, whoever reads them. */
const WARM_UP_SECONDS = 5
const NOW = 'performance.timeOrigin + performance.now()'

/** Gives a function that sends a prompt, passes the answer on as it comes, and ends with the turn. */
async function asker(socket, send) {
  await once(socket, 'open')
  onTestFinished(() => socket.terminate())
  return (prompt, onText = () => {}) =>
    new Promise((ended) => {
      socket.removeAllListeners('message').on('message', (data) => {
        const { type, text } = JSON.parse(data)
        if (type === 'text') onText(text)
        if (type === 'turn_end') ended()
      })
      void send(prompt)
    })
}

function through(gateway) {
  async function open() {
    const path = `/api/chats/${(await gateway.json('/api/chats', {})).id}`
    const send = (text) => gateway.json(`${path}/messages`, { text })
    return asker(gateway.socket(`${path}/events`), send)
  }
  return { process: gateway.process, open }
}

async function bareRelay() {
  const args = [join(import.meta.dirname, 'bare-relay.mjs'), join(PUPPET, 'agent.mjs')]
  const relay = spawn(process.execPath, args, { env: { TMPDIR: scratch() } })
  onTestFinished(() => relay.kill())
  const [port] = await once(relay.stdout, 'data')
  function open() {
    const socket = new WebSocket(`ws://127.0.0.1:${Number(port)}`)
    return asker(socket, (text) => socket.send(text))
  }
  return { process: relay, open }
}

const plainGateway = async (env) =>
  through(await startPuppetGateway({ POSTERN_MAX_AGENTS: String(CHATS), ...env }))
const flood = (chunks) => `for (let n = 0; n < ${chunks}; n++)
  if (!say('word ')) await new Promise((resolve) => process.stdout.once('drain', resolve))`

test.for([
  {
    name: 'Kiro’s dialect',
    start: async () => through(await startKiroGateway()),
    prompt: (count) => `flood ${count}`,
  },
  { name: 'plain ACP, a write a chunk', start: plainGateway, prompt: flood },
  { name: 'the same by a bare relay', start: bareRelay, prompt: flood },
])('throughput, $name', async ({ name, start, prompt }) => {
  const { process, open } = await start()
  const ask = await open()
  await ask(prompt(1))
  for (const [chunks, runs] of [
    [CHUNKS, 5],
    [10 * CHUNKS, 1],
  ]) {
    const [rates, costs] = [[], []]
    for (let run = 0; run < runs; run++) {
      let chars = 0
      const before = usageOf(process).cpuSeconds
      const ms = await timed(() => ask(prompt(chunks), (text) => (chars += text.length)))
      expect(chars).toBe(5 * chunks)
      rates.push((1000 * chunks) / ms)
      costs.push(((usageOf(process).cpuSeconds - before) * 100_000) / chunks)
    }
    const what = `${chunks.toLocaleString('en')} chunks, ${name}`
    report(what, { unit: 'chunks/s', goal: '150,000' }, rates)
    report('  CPU for 100,000', { unit: 's', goal: '0.6' }, costs)
  }
})

/** Each chunk holds the time at which it was sent. The agents keep pace, and are out of step. */
const steadyFrom = (time) => `let began = ${time} + Math.random() * ${1000 / RATE}
  for (let n = 0; n < ${RATE * (WARM_UP_SECONDS + SECONDS)}; n++) {
    const wait = began + n * ${1000 / RATE} - (${NOW})
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait))
    say((${NOW}).toFixed(1) + ' ')
  }
  await new Promise((resolve) => setTimeout(resolve, 2000))`

async function withEverything() {
  const [telegram, slack] = [await startTelegram(), await startSlack()]
  const gateway = await plainGateway({ ...telegram.env, ...slack.env, POSTERN_TRUST: 'auto' })
  const ask = await gateway.open()
  // A decision on a command loads Cedar and tree-sitter.
  await ask(`say(await ask('ls | wc -l'))`)
  return gateway
}

test.for([
  { name: 'the web channel alone', start: plainGateway },
  { name: 'both chat apps and policy loaded', start: withEverything },
  { name: 'a bare relay', start: bareRelay },
])('many chats, $name', async ({ name, start }) => {
  const { process, open } = await start()
  const chats = []
  while (chats.length < CHATS) {
    chats.push(await open())
    await chats.at(-1)(`say('ready')`)
  }
  const delays = []
  function note(text) {
    const now = performance.timeOrigin + performance.now()
    for (const sent of text.trim().split(' ')) delays.push(now - sent)
  }
  // By then each turn has had its checkpoint, and all stream together.
  const prompt = steadyFrom(Date.now() + 10_000)
  await Promise.all(chats.map((ask) => ask(prompt, note)))
  delays.splice(0, CHATS * RATE * WARM_UP_SECONDS)
  expect(delays).toHaveLength(CHATS * RATE * SECONDS)
  const what = `${CHATS} chats at ${RATE} chunks/s, ${name}`
  report(`${what}: median`, { unit: 'ms' }, [quantile(delays, 0.5)])
  report('  p99', { unit: 'ms', goal: '25' }, [quantile(delays, 0.99)])
  report('  peak memory', { unit: 'MiB', goal: '150' }, [usageOf(process).peakMib])
})
