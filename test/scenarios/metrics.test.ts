import { expect, test } from 'vitest'
import { Client } from '../support/client.ts'
import { scratch, startGateway } from '../support/gateway.ts'

const textOf = async (client) => (await client.fetch('/metrics')).text()

async function scrape(client) {
  const samples = (await textOf(client)).matchAll(/^(?:postern_)?(\w\S*) (\S+)$/gm)
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]))
}

test('the figures follow turns, cards and credits, and hold nobody’s words', async () => {
  const gateway = await startGateway({ env: { POSTERN_MAX_AGENTS: '3' } })
  expect(await scrape(gateway)).toMatchObject({
    ready: 1,
    chats: 0,
    oldest_card_age_seconds: 0,
    agent_processes_limit: 3,
    'turns_ended_total{outcome="failed"}': 0,
  })
  const [chat] = [await gateway.newChat(), await gateway.newChat()]
  await chat.askAndAllow('write hush.txt hush')
  const before = Date.now()
  await chat.send('run touch hush')
  await chat.openCard()
  const after = Date.now()
  await chat.send('list')
  await chat.send('list')

  const least = (Date.now() - after) / 1000
  const busy = await scrape(gateway)
  expect(busy).toMatchObject({
    chats: 2,
    turns_running: 1,
    messages_waiting: 2,
    cards_open: 1,
    agent_processes: 1,
    credits_total: 0.25,
    'turns_ended_total{outcome="done"}': 1,
  })
  expect(busy.oldest_card_age_seconds).toBeGreaterThanOrEqual(least)
  expect(busy.oldest_card_age_seconds).toBeLessThanOrEqual((Date.now() - before) / 1000)
  expect(busy.process_resident_memory_bytes).toBeGreaterThan(10e6)
  expect(busy.nodejs_eventloop_lag_p99_seconds).toBeGreaterThan(0)
  expect(await textOf(gateway)).not.toMatch(new RegExp(`hush|${chat.id}`))

  await chat.send('/stop')
  await chat.turnEnd(2)
  await gateway.call(`DELETE /api/chats/${chat.id}?force=true`)
  const idle = await scrape(gateway)
  expect(idle).toMatchObject({
    chats: 1,
    turns_running: 0,
    messages_waiting: 0,
    cards_open: 0,
    agent_processes: 0,
    'turns_ended_total{outcome="stopped"}': 1,
  })
  // A counter must not fall when a chat is deleted.
  expect(idle.credits_total).toBeGreaterThanOrEqual(0.25)
})

test('a plugin that has failed is named', async () => {
  const broken = `import { z } from '${import.meta.resolve('zod')}'
    export default { name: 'broken', settings: z.object({}), setup() { throw new Error('No') } }`
  const env = { POSTERN_PLUGINS: `${scratch({ 'index.mjs': broken })}/index.mjs` }
  expect(await scrape(await startGateway({ env }))).toMatchObject({
    problems: 1,
    'plugin_healthy{plugin="broken"}': 0,
    'plugin_healthy{plugin="web"}': 1,
  })
})

test('a scraper’s token opens the metrics and nothing else, until it is changed', async () => {
  const gateway = await startGateway({ config: { metrics: { token: 'scraper-one' } } })
  const statusOf = async (token, path = '/metrics') =>
    (await new Client(gateway.url, token).fetch(path)).status
  expect((await fetch(`${gateway.url}/metrics`)).status).toBe(401)
  expect(await statusOf('scraper-one')).toBe(200)
  expect(await statusOf('scraper-two')).toBe(401)
  expect(await statusOf('scraper-one', '/api/chats')).toBe(401)

  gateway.writeConfig({ metrics: { token: 'scraper-two' } })
  await expect.poll(() => statusOf('scraper-two')).toBe(200)
  expect(await statusOf('scraper-one')).toBe(401)
  gateway.writeConfig({ metrics: { token: '' } })
  await expect.poll(() => statusOf('scraper-two')).toBe(401)
  expect(await statusOf('')).toBe(401)
})
