import { expect, test } from 'vitest'
import { received } from '../support/kiro.ts'
import { startBot, startKiroBot } from '../support/telegram.ts'

/** All the blocks of each prompt that holds a word. */
function promptsWith(gateway, word) {
  const prompts = received(gateway.userHome, 'session/prompt').map(({ params }) => params.prompt)
  return prompts.map((blocks) => JSON.stringify(blocks)).filter((each) => each.includes(word))
}

test('row 6: a long paste and an album are one prompt each, in a group too', async () => {
  const { telegram, gateway, owner } = await startKiroBot({ privacy: false })
  const group = owner.in(telegram.group())
  for (const piece of ['first ', 'second ']) owner.say(piece.padEnd(4090, 'x'))
  owner.say('third')
  const files = ['one', 'two', 'three'].map((name) => ({ name: `${name}.bin`, content: name }))
  group.album('@postern_bot compare', files)

  await expect.poll(() => promptsWith(gateway, '')).toHaveLength(2)
  expect(promptsWith(gateway, 'first')[0]).toMatch(/first x+\\nsecond x+\\nthird/)
  expect(promptsWith(gateway, 'compare')[0]).toMatch(/one\.bin.*two\.bin.*three\.bin/)
})

test('a forward or a quoted reply is context, and never a command or an answer', async () => {
  const { telegram, gateway, owner, member, stranger } = await startKiroBot({ privacy: false })
  const group = telegram.group()
  const said = stranger.in(group).say('the build is red since Monday')
  member.in(group).reply(said, '@postern_bot why?', 'build is red')
  member.forward(stranger.in(telegram.group()).say('/new@other_bot'), 'explain this')
  const card = await owner.card('Allow', owner.say('run true'))
  owner.forward(stranger.in(group).say('allow'))
  await owner.sees('> allow')

  await Promise.all([member.sees('explain this'), member.in(group).sees('why?')])
  expect(promptsWith(gateway, 'why?')[0]).toMatch(
    /from Stranger.*> build is red\\n\\nMember says: why/,
  )
  expect(promptsWith(gateway, '/new@')).toEqual([
    expect.stringMatching(/explain this.*from Stranger.*> \/new@other_bot/),
  ])
  expect(card.reply_markup).toBeDefined()
})

test('the pieces of a paste are held to the limit of one message', async () => {
  const { gateway, owner } = await startBot()
  for (let sent = 0; sent < 50; sent++) owner.say('x'.repeat(4096))
  await owner.sees('A message can be at most 200,000 characters')
  const chat = await gateway.latestChat()
  await chat.turnEnd(1)
  expect(chat.items('prompt')).toHaveLength(48)
})
