import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { scratch, startGateway } from '../support/gateway.ts'
import { freePort } from '../support/port.ts'
import { example } from './manual.ts'

test('a real Prometheus scrapes it, by the manual’s job', async () => {
  const gateway = await startGateway({ env: { POSTERN_METRICS_TOKEN: 'for-scrapers' } })
  await gateway.newChat()
  const [job] = parse(example('scrape_configs')).scrape_configs
  job.static_configs[0].targets = [new URL(gateway.url).host]
  job.authorization.credentials_file = join(scratch({ token: 'for-scrapers\n' }), 'token')
  const config = { global: { scrape_interval: '3s' }, scrape_configs: [job] }

  const address = `127.0.0.1:${await freePort()}`
  const cwd = scratch({ 'prometheus.yml': JSON.stringify(config) })
  const server = spawn('prometheus', [`--web.listen-address=${address}`], { cwd, stdio: 'ignore' })
  const closed = once(server, 'close')
  onTestFinished(() => server.kill('SIGKILL') && closed)
  async function valueOf(query) {
    const { data } = await (await fetch(`http://${address}/api/v1/query?query=${query}`)).json()
    return data.result[0]?.value[1]
  }
  await expect.poll(() => valueOf('postern_chats'), { timeout: 80_000, interval: 200 }).toBe('1')
  expect(await valueOf('count(postern_turns_ended_total)')).toBe('5')
})
