import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFailed, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { writeFiles } from '../support/gateway.ts'
import { plan } from './plan.ts'
import { echoes, evidenceOf, promises } from './promises.ts'
import { Storm } from './storm.ts'

const { FAULTS_SEED = '1', FAULTS_KILLS = '12', FAULTS_KEEP } = process.env
const [seed, kills] = [Number(FAULTS_SEED), Number(FAULTS_KILLS)]
const CONFINEMENTS = ['bubblewrap', 'none']
/** Long enough to wait out the longest pause after a failed call, and one of Slack's budgets. */
const SETTLE = { timeout: 180_000, interval: 1000 }

test.for(CONFINEMENTS)(
  'the promises hold through a storm (%s)',
  { timeout: 300_000 + kills * 60_000 },
  async (confinement, context) => {
    needConfinement(confinement, context)
    onTestFailed(() =>
      console.error(`To repeat it: FAULTS_SEED=${seed} FAULTS_KILLS=${kills} npm run test:faults`),
    )
    const half = CONFINEMENTS.indexOf(confinement)
    const rounds = await plan(2 * seed + half, Math.ceil((kills - half) / 2))
    const storm = await new Storm().start(confinement)
    const { gateway, people } = storm
    let evidence
    const broken = async () => {
      storm.answerAll()
      evidence = await evidenceOf(storm)
      return Object.entries(promises).flatMap(([promise, check]) =>
        check(evidence).map((breach) => `${promise}: ${breach}`),
      )
    }
    if (FAULTS_KEEP) context.onTestFinished(() => keep(storm, join(FAULTS_KEEP, confinement)))

    for (const [done, round] of rounds.entries()) {
      if (done && done % 10 === 0) console.log(`${confinement}: ${done} of ${rounds.length} kills`)
      await storm.play(round)
    }
    storm.calm()
    await expect.poll(broken, SETTLE).toEqual([])
    await gateway.stop()
    await storm.expectEnded(storm.processes())

    const { said, cards, ran } = evidence
    const tally = { words: said.length, cards: cards.length, 'calls run': ran.length }
    console.log(confinement, { ...storm.counts, ...tally, 'shown twice': echoes(people).length })
    // A storm in which nothing was said would keep every promise.
    expect(said.length).toBeGreaterThan(0)
  },
)

function keep({ gateway, people, telegram, slack }, folder) {
  cpSync(join(gateway.state, 'data'), folder, { recursive: true })
  writeFiles(folder, {
    'gateway.log': gateway.output,
    'screens.txt': people.map((each) => `# ${each.name}\n${each.screen()}\n`).join('\n'),
    'calls.jsonl': [...telegram.calls, ...slack.calls]
      .map((call) => JSON.stringify(call))
      .join('\n'),
  })
}
