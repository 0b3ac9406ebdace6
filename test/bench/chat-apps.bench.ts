import { setTimeout as sleep } from 'node:timers/promises'
import { describe, test } from 'vitest'
import { openGate, startPuppetGateway } from '../support/puppet.ts'
import { startSlack } from '../support/slack.ts'
import { startTelegram } from '../support/telegram.ts'
import { until } from '../support/until.ts'
import { measure, timed } from './measure.ts'

const PLACES = 50
const APPS = [
  { name: 'Telegram', start: startTelegram, idOf: (number) => `telegram:${number}` },
  { name: 'Slack', start: startSlack, idOf: (number) => `slack:U${number}` },
]

/** The agent reads the same clock, and says what it read. */
const NOW = 'performance.timeOrigin + performance.now()'
const now = () => performance.timeOrigin + performance.now()

/** The time that the agent said after `mark`, and when the app first had those words. */
async function heard(app, mark) {
  const pattern = new RegExp(`${mark}at([\\d.]+)end`)
  const find = () =>
    app.calls
      .filter(({ params }) => !params.reply_markup)
      .map(({ params }) => pattern.exec(JSON.stringify(params)))
      .find(Boolean)
  const [, said] = await until(app, find, mark)
  return { said: Number(said), arrived: now() }
}

describe.for(APPS)('$name', ({ name, start, idOf }) => {
  test('delays', async () => {
    const app = await start()
    await startPuppetGateway(app.env)
    const { owner } = app
    const tell = (mark) => `say('${mark}' + 'at' + (${NOW}) + 'end')`
    await owner.ask(`say('Warm')`, /^Warm/)
    // A person's pace, so that no run waits for the rate that the one before used up.
    const paced = (once) => (run) => sleep(4000).then(() => once(run))

    await measure(
      `Message in to prompt at the agent, ${name}`,
      { unit: 'ms', goal: '30' },
      paced(async (run) => {
        const began = now()
        owner.say(tell(`message${run}`))
        return (await heard(app, `message${run}`)).said - began
      }),
    )
    await measure(
      `Button press to the agent’s answer, ${name}`,
      { unit: 'ms', goal: '30' },
      paced(async (run) => {
        const card = await owner.card('Allow', owner.say(`await ask('ls'); ${tell(`press${run}`)}`))
        await sleep(500)
        const began = now()
        await owner.press(card, 'Allow')
        return (await heard(app, `press${run}`)).said - began
      }),
    )
    await measure(
      `First chunk to first text out, ${name}`,
      { unit: 'ms', goal: '100' },
      paced(async (run) => {
        const pause = (ms) => `await new Promise((done) => setTimeout(done, ${ms}))`
        owner.say(`${pause(2000)}; ${tell(`chunk${run}`)}; say(' and more'); ${pause(1500)}`)
        const { said, arrived } = await heard(app, `chunk${run}`)
        return arrived - said
      }),
    )
  })

  test(`${PLACES} places at once`, async () => {
    const app = await start({ mayRefuse: /ratelimited|Too Many Requests/ })
    const numbers = Array.from({ length: PLACES }, (_, index) => 100 + index)
    const env = { POSTERN_OWNERS: numbers.map(idOf).join(), POSTERN_MAX_AGENTS: String(PLACES) }
    const gateway = await startPuppetGateway({ ...app.env, ...env })
    const users = numbers.map((number) => app.user(number, 'Owner'))
    const script = `await gate('go')
      for (let n = 0; n < 200; n++) { say('w' + n + ' '); await new Promise((done) => setTimeout(done, 100)) }`
    for (const user of users) await user.ask(`say('Warm')`, /^Warm/)
    for (const user of users) user.say(script)
    await sleep(2000)
    const before = app.calls.length
    const isWhole = ({ text = '', streaming }) => text.includes('w199') && !streaming
    const ms = await timed(() => {
      openGate(gateway, 'go')
      return Promise.all(users.map((user) => user.sees(isWhole)))
    })
    const figure = `${app.refused.length} of ${app.calls.length - before} calls`
    const label = `429s with ${PLACES} places streaming for 20 s, ${name}`
    const done = `(all answers whole after ${(ms / 1000).toFixed(1)} s)`
    console.log(`${label.padEnd(66)}${figure.padStart(16)}  ${done}  goal: 0`)
  })
})
