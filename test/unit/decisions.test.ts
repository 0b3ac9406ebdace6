import { expect, test } from 'vitest'
import { Decisions } from '../../gateway/guard/decisions.ts'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'

test('a search of the log finds each match once, the newest first, however far back', async () => {
  const decisions = new Decisions(new Database(':memory:', migrations))
  expect(await decisions.search({ limit: 5 })).toEqual([])
  for (let id = 1; id <= 6001; id++) {
    const command = id % 1000 === 1 ? 'Rare 100%' : 'usual 1000'
    decisions.record(
      'chat',
      'Owner',
      { capability: 'shell', command },
      { effect: 'ask', reason: '' },
    )
  }
  const ids = async (filter) => (await decisions.search(filter)).map(({ id }) => id)
  expect(await ids({ words: '0% rare', limit: 9 })).toEqual([6001, 5001, 4001, 3001, 2001, 1001, 1])
  expect(await ids({ words: 'rare', before: 4001, limit: 3 })).toEqual([3001, 2001, 1001])
  expect(await ids({ effect: 'deny', limit: 3 })).toEqual([])
})
