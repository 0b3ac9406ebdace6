// Every command and every read, through each interface, at a usual size and at ten times that.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { DESKTOP, signIn, test } from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { startSlack } from '../support/slack.ts'
import { startTelegram } from '../support/telegram.ts'
import { quantile, timed } from './measure.ts'
import { projectOf } from './support.ts'

const USUAL = { files: 1000, turns: 20, changed: 10, chats: 20 }
const RUNS = 3
const PACE_MS = 1300

/** Each with words of its answer, so that no refusal is timed in its place. */
const COMMANDS = [
  ['/help', /List the commands/],
  ['/status', /Confinement/],
  ['/chats', /Press one/],
  ['/cards', /No card/],
  ['/trust', /supervised/],
  ['/policy test git push', /allow \(auto/],
  ['/policy log', /allow/],
  ['/always', /for good/],
  ['/budget', /A turn:/],
  ['/usage', /Account/],
  ['/model', /current/],
  ['/agent', /current/],
  ['/project', /current/],
  ['/rewind', /Press one/],
  ['/diff', /Changed since/],
  ['/sh true', /Exit code 0|completed/],
  ['/check', /pass/i],
  ['/schedule', /schedule/i],
  ['/tools', /tool/i],
  ['/worker', /worker/i],
  ['/kiro', /steering|nothing/i],
  ['/mcp', /server/i],
  ['/web', /\/chats\//],
  ['/apply', /changed|already/],
  ['/undo', /took back/],
  ['/redo', /brought back/],
]
const READS = [
  ...'chats cards search?words=answer status setup policy policy/decisions grants usage devices'.split(
    ' ',
  ),
  ...'schedules tools forges worker kiro/servers kiro/instructions openapi.json'.split(' '),
  ...'transcript export export?format=json files/src/0/0.ts file?path=src/0/0.ts folder?path=src'
    .split(' ')
    .map((path) => `chats/:id/${path}`),
  ...'paths?like=12 review git git/log git/branches previews terminals kiro/inventory'
    .split(' ')
    .map((path) => `chats/:id/${path}`),
]
const ORDERS = ['--version', 'link', 'token', 'audit', 'policy test ls', 'doctor', 'backup']
const PAGES =
  'chats/:id needs-you policy usage setup devices schedules tools forges worker kiro'.split(' ')

/** A gateway in use: many chats, one of them with a long past that ends in a change to many files. */
async function inUse(scale) {
  const { files, turns, changed, chats } = Object.fromEntries(
    Object.entries(USUAL).map(([name, amount]) => [name, amount * scale]),
  )
  const [telegram, slack] = [await startTelegram(), await startSlack()]
  const gateway = await startKiroGateway({
    config: { project: 'site', projects: { site: { source: projectOf(files), check: 'true' } } },
    env: {
      ...telegram.env,
      ...slack.env,
      POSTERN_OWNERS: 'telegram:42,slack:U42',
      POSTERN_TRUST: 'auto',
    },
  })
  for (let more = chats; more > 1; more--) await gateway.json('/api/chats', {})
  const chat = await gateway.newChat()
  for (let turn = 1; turn < turns; turn++) await chat.ask(`say ${`answer ${turn} `.repeat(50)}`)
  const { turn } = await chat.ask(`run for n in $(seq ${changed}); do seq 50 >new-$n.txt; done`)
  await chat.receipt(turn)
  return { gateway, chat, telegram: telegram.owner, slack: slack.owner }
}

/** A row for each feature, and a column for each interface and size. */
class Table {
  rows = new Map()
  columns = []

  async add(column, features, runs, time) {
    const times = features.map(() => [])
    // A run goes through all of them, as some take back the one before.
    for (let run = 0; run < runs; run++)
      for (const [position, feature] of features.entries())
        times[position].push(await time(feature))
    this.columns.push(column)
    for (const [position, feature] of features.entries()) {
      const [name] = [feature].flat()
      this.rows.set(name, [
        ...(this.rows.get(name) ?? []),
        quantile(times[position], 0.5).toFixed(0),
      ])
    }
  }

  toString() {
    const line = ([name, cells]) =>
      name.padEnd(40) + cells.map((cell) => cell.padStart(14)).join('')
    return [['ms', this.columns], ...this.rows].map(line).join('\n')
  }
}

function bySocket(chat) {
  return ([text, answer]) =>
    timed(async () => {
      const from = chat.events.length
      const isAnswer = (event) => event.type !== 'command' && answer.test(JSON.stringify(event))
      await chat.send(text)
      await chat.until(() => chat.events.slice(from).some(isAnswer))
    })
}

/** At a person's pace, so that no command waits for the rate that the one before used up. */
function byChatApp(person, mark) {
  return async ([text, answer]) => {
    await sleep(PACE_MS)
    return timed(() => person.ask(text.replace('/', mark), answer))
  }
}

async function read(gateway, path) {
  const response = await gateway.fetch(path)
  await response.arrayBuffer()
  expect(response.status, path).toBe(200)
}

/** Until the last of a page's requests has been answered. */
async function load(page, path) {
  await page.goto(path, { waitUntil: 'networkidle' })
  await page.getByRole('heading').first().waitFor()
  return page.evaluate(() =>
    Math.max(...performance.getEntriesByType('resource').map((entry) => entry.responseEnd)),
  )
}

test('every feature', { timeout: 1_200_000 }, async ({ browser }) => {
  const [commands, reads, orders, pages] = [1, 2, 3, 4].map(() => new Table())
  for (const scale of [1, 10]) {
    const { gateway, chat, telegram, slack } = await inUse(scale)
    await reads.add(`HTTP ×${scale}`, READS, RUNS, (path) =>
      timed(() => read(gateway, `/api/${path.replace(':id', chat.id)}`)),
    )
    await orders.add(`postern ×${scale}`, ORDERS, RUNS, (order) => {
      const args = [...order.split(' '), ...(order === 'backup' ? [`${scratch()}/b.tgz`] : [])]
      return timed(async () => expect((await gateway.cli(...args)).code, order).toBe(0))
    })

    const context = await browser.newContext({
      ...DESKTOP,
      baseURL: gateway.url,
      serviceWorkers: 'block',
    })
    const page = await signIn(await context.newPage(), gateway)
    await pages.add(`browser ×${scale}`, PAGES, RUNS, (path) =>
      load(page, `/${path.replace(':id', chat.id)}`),
    )
    await context.close()

    await commands.add(`socket ×${scale}`, COMMANDS, RUNS, bySocket(chat))
    for (const { name, person, mark } of [
      { name: 'Telegram', person: telegram, mark: '/' },
      { name: 'Slack', person: slack, mark: '!' },
    ]) {
      await person.ask(`${mark}resume ${chat.id}`, /Resumed/)
      // What was missed goes out first, at the app's rate.
      await person.ask(`${mark}cards`, /No card/)
      await commands.add(`${name} ×${scale}`, COMMANDS, 1, byChatApp(person, mark))
      await person.ask(`${mark}new`, /new chat/)
    }
    await gateway.stop()
  }
  console.log(`\n${[commands, reads, orders, pages].join('\n\n')}\n`)
})
