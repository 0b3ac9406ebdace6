import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { startPuppetGateway } from '../support/puppet.ts'
import { openTerminal } from '../support/terminal.ts'
import { measure, timed } from './measure.ts'

/** Of the gateway and its own children, among which are the terminals' holders. */
function residentMiB({ process: { pid } }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)
  const kB = (each) => /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'))?.[1] ?? 0
  return [pid, ...children].reduce((sum, each) => sum + kB(each) / 1024, 0)
}

test('a terminal under bubblewrap', async (context) => {
  needConfinement('bubblewrap', context)
  const gateway = await startPuppetGateway({ POSTERN_CONFINE: 'bubblewrap' })
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  await other.ask("say('Awake')")
  const [quiet, loud] = [
    await openTerminal(gateway, other.id),
    await openTerminal(gateway, chat.id),
  ]
  const many = { unit: 'ms', runs: 41 }
  const echo = async () => {
    await sleep(20)
    return timed(() => (quiet.type('x'), once(quiet.socket, 'message')))
  }
  const turn = () => timed(() => other.ask("say('Here')"))

  await measure('A keystroke’s echo', { ...many, goal: '10' }, echo)
  await measure('A short turn in another chat', many, turn)
  loud.type('yes\r')
  await sleep(10_000)
  await measure(
    'Memory gained in each 10 s of `yes`, after the first',
    { unit: 'MiB', runs: 5, goal: '0' },
    async () => {
      const before = residentMiB(gateway)
      await sleep(10_000)
      return residentMiB(gateway) - before
    },
  )
  await measure('An echo in another terminal, during `yes`', { ...many, goal: '10' }, echo)
  await measure('A short turn in another chat, during `yes`', many, turn)
  await measure('From Ctrl+C to the prompt, during `yes`', { unit: 'ms' }, async () => {
    const ms = await timed(() => (loud.type('\x03'), loud.sees(/[$#] $/m)))
    loud.type('yes\r')
    await sleep(1000)
    return ms
  })
})
