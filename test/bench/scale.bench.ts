// What must not grow with a gateway's age: many chats, long journals, and many turns in one run.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Gateway } from '../support/gateway.ts'
import { addChat, withDatabase } from '../support/history.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { workspaceProcesses } from '../support/puppet.ts'
import { measure, report, timed, usageOf } from './measure.ts'
import { relaunch } from './support.ts'

/** Ten turns of ten events. */
const TURNS = Array.from({ length: 10 }, (_, turn) => [
  `Question ${turn}`,
  ...Array.from({ length: 6 }, (_, piece) => `Piece ${piece} of an answer that goes on. `),
])

/** Each chat has a workspace and a place, and has been indexed and delivered, as in use. */
async function gatewayWith(chats) {
  const gateway = new Gateway()
  withDatabase(gateway, (db) => {
    for (let number = 0; number < chats; number++) addChat(db, `chat${number}`, TURNS)
    db.run(`INSERT INTO workspaces (id, gid, needsSetup) SELECT id, 20000 + rowid, 0 FROM chats`)
    db.run('UPDATE chats SET workspace = id')
    db.run('INSERT INTO searched SELECT id, 100 FROM chats')
    db.run(`INSERT INTO places (key, channel, room, thread, private, chat, cursor)
      SELECT 'slack:C1:' || id, 'slack', 'C1', id, 0, id, 100 FROM chats`)
  })
  return gateway.start()
}

test('10,000 chats and a million events', async () => {
  const gateways = new Map()
  for (const chats of [1, 200, 10_000]) gateways.set(chats, await gatewayWith(chats))
  const get = (path) => (gateway) => timed(() => gateway.json(path))
  for (const { what, runs, time } of [
    { what: 'Launch', runs: 9, time: relaunch },
    { what: 'A page of the chat list', runs: 51, time: get('/api/chats') },
    { what: 'Opening a chat', runs: 51, time: get('/api/chats/chat0/transcript') },
  ]) {
    // By turns, so that a slow spell of the machine falls on all alike.
    const times = new Map(gateways.keys().map((chats) => [chats, []]))
    for (let run = 0; run < runs; run++)
      for (const [chats, gateway] of gateways) times.get(chats).push(await time(gateway))
    for (const [chats, values] of times)
      report(`${what}, with ${chats.toLocaleString('en')} chats`, { unit: 'ms' }, values)
  }
})

test('2,000 turns', async () => {
  const gateway = await startKiroGateway({
    env: { POSTERN_TRUST: 'ask', POSTERN_DAY_CREDITS: '0' },
  })
  let chat
  for (let turn = 1; turn <= 2000; turn++) {
    // Chats come and go, so that agents are started and put to sleep.
    if (turn % 100 === 1) {
      chat?.socket.close()
      chat = await gateway.newChat()
    }
    const { outcome } = await (turn % 10
      ? chat.ask(`say answer ${turn}`)
      : chat.askAndAllow(`write note.txt ${turn}`))
    expect(outcome).toBe('done')
    if (turn % 500) continue
    // Keepers of checkpoints stay for half a minute, and V8 gives memory back when it is idle.
    await sleep(35_000)
    const { mib, descriptors } = usageOf(gateway.process)
    const processes = workspaceProcesses(gateway, { withKeepers: true }).length
    const held = `${descriptors} descriptors, ${processes} processes`
    report(`After ${turn.toLocaleString('en')} turns: ${held}`, { unit: 'MiB' }, [mib])
  }
})

test('a dormant chat', async () => {
  const gateway = await startKiroGateway({ knobs: { startMs: 1500 } })
  const { id } = await gateway.newChat()
  let turns = (await gateway.chat(id).ask('say hello')).turn
  async function firstToken(open) {
    await gateway.stop()
    await gateway.start()
    const chat = gateway.chat(id)
    await open()
    const turn = ++turns
    const ms = await timed(() =>
      chat.send('say hello').then(() => chat.until(() => chat.text(turn))),
    )
    await chat.turnEnd(turn)
    return ms
  }
  const options = { unit: 'ms', runs: 3 }
  await measure('A dormant chat’s first token, unopened', options, () => firstToken(() => {}))
  await measure('  opened 3 s before', options, () =>
    firstToken(() => gateway.json(`/api/chats/${id}/warm`, {}).then(() => sleep(3000))),
  )
})
