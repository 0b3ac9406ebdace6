// A project's own commands in an ordinary chat, once they would run the agent's code.
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { sh, startPuppetGateway } from '../support/puppet.ts'

test('a set-up command that runs again asks first, in a fork too', async () => {
  const source = repository({ '.gitignore': 'node_modules', 'setup.sh': 'mkdir node_modules' })
  const gateway = await startPuppetGateway(
    {},
    { projects: { site: { source, setup: 'sh setup.sh' } } },
  )
  const { id } = await gateway.newChat()
  await sh(gateway.chat(id), 'touch node_modules/a; echo touch ran >setup.sh')
  gateway.env.POSTERN_RECLAIM_DAYS = '0.000001'
  await gateway.crashAndRestart()
  const chat = gateway.chat(id)
  await chat.until(() => chat.notices().at(-1)?.endsWith('node_modules/'))
  await chat.send('/fork')
  const { goTo } = await chat.until(() => chat.items('reply').find((reply) => reply.goTo))

  for (const [each, choice, ran] of [
    [chat, 'deny', undefined],
    [gateway.chat(goTo), 'allow', ''],
  ]) {
    await each.send('say("Awake")')
    await each.answer(await each.openCard(), choice)
    await each.until(() => each.items('text').at(-1)?.text === 'Awake')
    expect(await each.file('ran')).toBe(ran)
  }
})

test('under auto, a rule that denies the check keeps it from running after a turn', async (context) => {
  needConfinement('bubblewrap', context)
  const site = { source: repository({ 'a.txt': '' }), check: 'touch ran' }
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'auto' }, { projects: { site } })
  const chat = await gateway.newChat()
  await gateway.json('/api/policy/rules', { effect: 'deny', capability: 'shell', match: 'touch' })
  await sh(chat, 'echo a >a.txt')
  await chat.until(() => chat.notices().at(-1)?.includes('(touch ran) was not run'))
  expect((await chat.receipt(1)).check).toBeUndefined()
  expect(await chat.file('ran')).toBeUndefined()
})

test('a set-up command asks first once a branch has been merged into a chat that has not begun', async () => {
  const source = repository({ 'setup.sh': '' })
  git(source, 'switch', '-c', 'postern/other')
  writeFiles(source, { 'setup.sh': 'touch ran' })
  git(source, 'commit', '-am', 'By an agent')
  git(source, 'switch', 'main')
  const gateway = await startPuppetGateway(
    { POSTERN_SPARE: 'false' },
    { projects: { site: { source, setup: 'sh setup.sh' } } },
  )
  const chat = await gateway.newChat()
  await gateway.json(`/api/chats/${chat.id}/git/merge`, { branch: 'postern/other' })
  await chat.send('say("Awake")')
  await chat.until(() => chat.cards().length || chat.items('text').length)
  expect(await chat.file('ran')).toBeUndefined()

  const card = await chat.openCard()
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  await again.answer(card, 'allow')
  await again.until(() => again.items('text').at(-1)?.text === 'Awake')
  expect(await again.file('ran')).toBe('')
})
