import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'
import { Gateway } from '../support/gateway.ts'

test('a chat of format 1 keeps its open card, gains no trust, and goes on', async () => {
  const gateway = new Gateway({ env: { POSTERN_TRUST: 'edits' } })
  mkdirSync(join(gateway.state, 'data'), { recursive: true, mode: 0o700 })
  const db = new Database(join(gateway.state, 'data/postern.db'), migrations.slice(0, 1))
  const choices = [{ id: 'continue', label: 'Continue' }]
  const card = { id: 'c', chat: 'old', kind: 'continue', title: 'Go on?', choices, state: 'open' }
  db.run(
    "INSERT INTO chats (id, agent, turns, createdAt, activeAt) VALUES ('old', 'demo', 2, 1, 1)",
  )
  db.run("INSERT INTO cards VALUES ('c', 'old', 'open', ?)", JSON.stringify(card))
  db.close()

  const chat = (await gateway.start()).chat('old')
  expect((await gateway.json('/api/cards')).cards).toMatchObject([card])
  await chat.answer(card, 'continue')
  await chat.turnEnd(3)
  await chat.askAndAllow('write a.txt')
  await chat.command('/undo')
  expect(await chat.file('a.txt')).toBeUndefined()
})
