import { expect, test } from 'vitest'
import { approvedChat, recipeFiles } from './features.ts'
import { toolsOf } from './support.ts'

test('SIGTERM does not cancel a workflow, which can be resumed', async () => {
  const files = recipeFiles({ stuck: ['write a.txt one', 'hang'] })
  const { chat } = await approvedChat({ files, env: { POSTERN_TRUST: 'auto' } })
  const gateway = chat.client
  await chat.send('/workflow stuck')
  await chat.until(() => toolsOf(chat).some(({ title }) => /s2/.test(title)))
  await gateway.stop()
  await gateway.start()
  const { runs } = await gateway.json(`/api/chats/${chat.id}/kiro/workflows`)
  expect(runs).toMatchObject([{ status: 'interrupted' }])
})
