import { expect, test } from 'vitest'
import { buttonsOf } from '../stand-ins/slack/user.ts'
import { promptsOf, startBot } from './support.ts'

test('a card in a channel is for owners, and a refused press is told only to its presser', async () => {
  const { slack, gateway, owner, member } = await startBot()
  const thread = slack.group()
  const [boss, helper] = [owner.in(thread), member.in(thread)]
  helper.say('write notes.txt Hello <!channel>')
  const card = await helper.card()
  expect(card).toMatchObject({ text: expect.stringContaining('+Hello <!channel>'), preview: false })
  expect(buttonsOf(card)).toMatchObject([
    { text: 'Allow', style: 'primary' },
    { text: 'Always in this chat' },
    { text: 'Deny', style: 'danger' },
  ])
  await expect.poll(() => boss.status).toBe('suspended')
  expect(await helper.press(card, 'Allow')).toMatch(/owner/)

  expect(await boss.press(card, 'Allow')).toBe('Allowed by Owner.')
  await boss.sees('I wrote notes.txt.')
  expect(await (await gateway.latestChat()).file('notes.txt')).toBe('Hello <!channel>\n')
  expect(buttonsOf(card)).toEqual([])
  await expect.poll(() => boss.status).toBe('active')

  // This note is due after any that the owner's press could have caused.
  await helper.pressData(card, 'none:0')
  await expect.poll(() => helper.notes).toHaveLength(2)
  expect(boss.notes).toEqual([])
})

test('each thread has its own chat, and only its replies need no mention', async () => {
  const { slack, gateway, owner, stranger } = await startBot()
  const thread = slack.group({ type: 'group' })
  const [first, second, idle] = [thread, thread.topic(), thread.topic()].map((at) => owner.in(at))
  idle.send({ text: 'Lunch?' })
  idle.send({ text: 'Anyone?' })
  await first.ask('count 1', '1.')
  stranger.in(thread).send({ text: 'count 3' })
  first.send({ text: 'count 4', user: 'U43', bot_id: 'B2' })
  await first.ask('count 2', '1, 2.')
  expect(await promptsOf(gateway)).toEqual(['count 1', 'count 2'])
  await second.ask('count 1', '1.')
  expect((await gateway.json('/api/chats')).chats).toHaveLength(2)
  expect(idle.texts).toEqual([])
  await stranger.ask('hello', 'Your id is slack:U99')
})

test('commands are typed with a mark or a mention, and replies spell them so', async () => {
  const { slack, gateway, owner, member } = await startBot()
  const help = await owner.ask('/help', '!stop')
  expect(help.text).not.toMatch(/(^|\s)\/[a-z]/)
  await member.ask('!stpo', 'Did you mean !stop?')
  await owner.in(slack.group()).ask('Help', '!stop')
  await owner.in(slack.group()).ask('', '!stop')
  await owner.in(slack.group()).ask('help me with this', 'demo agent')
  expect(await promptsOf(gateway)).toEqual(['help me with this'])
})

test('a picker’s button runs its command', async () => {
  const { owner } = await startBot()
  await owner.ask('/new')
  await owner.ask('/new')
  const picker = await owner.card('', owner.say('/chats'))
  expect(await owner.pressData(picker, buttonsOf(picker).at(-1).value)).toBe('')
  expect(owner.texts.at(-1)).toMatch(/chat/i)
})

test('a message reaches the agent as it was typed, and an edit is answered', async () => {
  const { gateway, owner } = await startBot()
  const typed = '!important: a < b && c > d &amp; in main.py, see https://example.test/?a=1&b=2'
  const first = owner.say(typed)
  await owner.sees('demo agent')
  const text = 'ask <@U43> in <#C1|dev> about <https://example.test|this>'
  await owner.sees('demo agent', owner.send({ text }))
  expect(await promptsOf(gateway)).toEqual([
    typed,
    'ask @Member in #dev about [this](https://example.test)',
  ])
  owner.edit(first, 'Something else')
  await owner.sees('An edit does not reach the agent')
})

test('`deny` in the thread answers its card, and a deleted card comes anew', async () => {
  const { owner } = await startBot({ mayRefuse: /^chat.update: message_not_found/ })
  owner.say('write a.txt')
  const card = await owner.card()
  owner.delete(card)
  owner.reply(card, 'deny not that name')
  await owner.sees('Denied by Owner: not that name')
})

test.for([-60_000, 60_000])(
  'a typed answer goes by Slack’s order (its clock off by %i ms)',
  async (ms) => {
    const { slack, owner } = await startBot({ clockOffMs: ms })
    owner.say('write a.txt')
    const early = slack.nextTs()
    const card = await owner.card()
    owner.say('allow', { ts: early })
    owner.reply(card, 'deny too soon')
    await owner.sees('Denied by Owner: too soon')
  },
)

test('talk between colleagues is left alone, and an edit that adds the mention repeats nothing', async () => {
  const { slack, owner, gateway } = await startBot()
  const here = owner.in(slack.group())
  await here.ask('count 1', '1.')
  here.send({ text: '<@U43> lunch at one?' })
  const second = here.say('count 2')
  await here.sees('1, 2.')
  here.edit(second, '<@UBOT> count 2')
  await here.ask('count 3', '1, 2, 3.')
  expect(await promptsOf(gateway)).toEqual(['count 1', 'count 2', 'count 3'])
  await owner.ask('/stop', 'in the thread where it runs')
})
