import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readOrder, writeOrder } from '../../plugins/kiro/workflows/order.ts'
import { scratch } from '../support/gateway.ts'
import { startSlack } from '../support/slack.ts'
import { startKiroBot } from '../support/telegram.ts'
import { approvedChat, recipeFiles } from './features.ts'
import { kiroChat, toolsOf } from './support.ts'

const files = recipeFiles({
  two: ['write a.txt {{task}}', 'write b.txt two'],
  stuck: ['write a.txt one', 'hang'],
  loop: ['say 1', 'sleep 100', 'sleep 100', 'sleep 100', 'sleep 100', 'sleep 100', 'hang'],
  asks: ['needs Which file?', 'say done'],
  broken: ['say fine', 'fail InternalServerError'],
})
const path = (chat) => `/api/chats/${chat.id}/kiro/workflows`
const statuses = async (chat) => (await chat.client.json(path(chat))).runs.map((run) => run.status)
const stateOf = async ({ client, id }) =>
  (await client.json('/api/chats')).chats.find((each) => each.id === id).state
const allow = async (chat) => chat.answer(await chat.openCard(), 'allow')

test('a run is a turn: its steps ask on cards, and it has a receipt and can be undone', async () => {
  const { chat } = await approvedChat({ files })
  await chat.send('/Workflow TWO Task=“fix x=1” ')
  expect(await stateOf(chat)).not.toBe('idle')
  expect((await chat.openCard()).diffs[0].patch).toContain('+fix x=1')
  await allow(chat)
  await chat.answer(await chat.openCard(), 'deny')
  expect((await chat.turnEnd(1)).outcome).toBe('done')
  // Two steps, and Kiro's turn about the result.
  expect(await chat.receipt(1)).toMatchObject({ credits: 0.75, files: [{ path: 'a.txt' }] })
  expect(chat.text(1)).toBe('The run is completed.')
  const [step, write] = toolsOf(chat)
  expect([step.title, step.status, write.parent]).toEqual([
    'two: s1 (wf-coder)',
    'completed',
    step.id,
  ])
  expect([await stateOf(chat), await statuses(chat)]).toEqual(['idle', ['completed']])
  await chat.command('/undo')
  expect(await chat.file('a.txt')).toBeUndefined()
})

test('a paused run needs you, lets the chat talk, and resumes after a kill', async () => {
  const { gateway, chat } = await approvedChat({ files })
  await chat.send('/workflow two task=one')
  await chat.openCard()
  expect(await chat.command('/workflow pause')).toMatch(/two will pause/)
  await allow(chat)
  await chat.turnEnd(1)
  expect((await chat.ask('say hi')).text).toBe('hi')
  expect([await stateOf(chat), await statuses(chat)]).toEqual(['needs_you', ['paused']])

  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  await again.answer(await again.openCard('choice'), 'resume')
  await again.until(() => again.cards().find((card) => card.diffs?.[0].path === 'b.txt'))
  await allow(again)
  await again.turnEnd(3)
  expect([await again.file('b.txt'), await statuses(again)]).toEqual(['two\n', ['completed']])
})

test('/stop and cancel end a run in mid-step, and retry takes it on', async () => {
  const { chat, got } = await approvedChat({ files, env: { POSTERN_TRUST: 'auto' } })
  const inStep = (count) =>
    chat.until(() => toolsOf(chat).filter(({ title }) => /s2/.test(title))[count - 1])
  await chat.send('/workflow stuck')
  await inStep(1)
  await chat.send('/stop')
  expect((await chat.turnEnd(1)).outcome).toBe('stopped')
  expect([chat.text(), await statuses(chat)]).toEqual(['', ['aborted']])

  await chat.send('/workflow retry')
  await inStep(2)
  const [{ id, status }] = (await chat.client.json(path(chat))).runs
  await chat.client.json(path(chat), { verb: 'cancel', id })
  await chat.turnEnd(2)
  expect([status, chat.text(), got('initialize').length]).toEqual(['running', '', 1])

  await chat.send('/workflow retry')
  await inStep(3)
  await chat.send('/drop')
  await chat.turnEnd(3)
  await chat.send('/workflow cancel')
  await chat.turnEnd(4)
  const { steps } = await chat.client.json(`${path(chat)}/${id}`)
  expect([steps[0], await statuses(chat)]).toEqual([
    { name: 's1', status: 'completed' },
    ['aborted'],
  ])
})

test('a credit limit stops a run between steps that ask for nothing', async () => {
  const { chat } = await approvedChat({ files, env: { POSTERN_CHAT_CREDITS: '0.5' } })
  await chat.send('/workflow loop')
  expect((await chat.turnEnd(1)).outcome).toBe('parked')
  await chat.openCard('budget')
  expect(await statuses(chat)).toEqual(['aborted'])
})

test('what goes wrong is named, and the conversation is not lost to a run', async () => {
  const { chat } = await approvedChat({
    files: { ...files, '.kiro/workflows/bad.workflow.json': '{' },
  })
  const reasons = []
  for (const args of ['nope', 'two tsak=x', 'two', 'bad', 'resume']) {
    await chat.send(`/workflow ${args}`)
    reasons.push((await chat.turnEnd(reasons.length + 1)).reason)
  }
  expect(reasons).toEqual([
    expect.stringMatching(/no workflow “nope”. These are: .*two.*investigate/),
    expect.stringMatching(/no input tsak. It takes task/),
    expect.stringMatching(/needs its input task/),
    expect.stringMatching(/^bad cannot run/),
    expect.stringMatching(/no such run to resume/),
  ])
  expect(await stateOf(chat)).toBe('idle')
  expect(await chat.command('/workflow two hello')).toMatch(/key=value, and not as “hello”/)
  await chat.ask('say plums')
  await chat.send('/workflow broken')
  expect((await chat.turnEnd(7)).reason).toMatch(/broken failed: The service had an internal error/)
  await chat.command('/undo')
  await chat.send('/workflow investigate brief=why')
  await chat.turnEnd(8)
  expect((await chat.ask('recall')).text).toContain('plums')
})

test('the agent starts a run only where that is allowed, and its turn lasts until the end', async () => {
  const { chat: plain } = await kiroChat({ knobs: { lacksFeatures: true } })
  expect((await plain.ask('workflow stuck')).text).toBe('I have no tool for workflows.')
  expect(await plain.command('/workflow')).toMatch(/does not offer workflows/)
  expect(await plain.command('/knowledge')).toMatch(/does not offer knowledge bases/)

  const { chat } = await approvedChat({ files, env: { POSTERN_KIRO_AGENT_WORKFLOWS: 'true' } })
  await chat.send('workflow two')
  await allow(chat)
  await allow(chat)
  expect((await chat.receipt(1)).files.map((file) => file.path)).toEqual(['a.txt', 'b.txt'])
})

test('from Telegram, a member launches a run, and policy knows whose it is', async () => {
  const { gateway, member } = await startKiroBot()
  member.say('/workflow')
  await member.sees(/investigate brief=… report_path=…/)
  member.say('/workflow investigate brief=x\nrun touch a.txt')
  const chat = await gateway.latestChat()
  await chat.openCard()
  expect(chat.items('prompt')[0].text).toMatch(/^Run the workflow investigate/)
  const { decisions } = await gateway.json('/api/policy/decisions')
  expect(JSON.stringify(decisions[0])).toContain('Member')
})

test('a step’s question is a card, and its answer takes the run on, also after a kill', async () => {
  const { gateway, chat } = await approvedChat({ files, env: { POSTERN_TRUST: 'auto' } })
  await chat.send('/workflow asks')
  await chat.turnEnd(1)
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  const card = await again.openCard('choice')
  expect(card).toMatchObject({ title: 'The workflow asks has a question', text: 'Which file?' })
  await again.answer(card, undefined, 'needs Are you sure?')
  await again.turnEnd(2)
  expect((await again.openCard('choice')).text).toBe('Are you sure?')
  expect(await again.command('/workflow answer')).toMatch(/and then your answer/)
  await again.send('/workflow answer write a.txt sure')
  await again.turnEnd(3)
  expect([await again.file('a.txt'), await statuses(again)]).toEqual(['sure\n', ['completed']])
  expect(await stateOf(again)).toBe('idle')
})

test('a recipe that watches something asks before it starts', async () => {
  const watch = { type: 'watch', id: 'wait', handler: 'github-pr' }
  const recipe = { name: 'pr', steps: [{ type: 'repeat', id: 'loop', steps: [watch] }] }
  const { chat } = await approvedChat({
    files: { '.kiro/workflows/pr.workflow.json': JSON.stringify(recipe) },
  })
  await chat.send('/workflow pr')
  const card = await chat.openCard()
  expect(card.title).toBe('Let the workflow pr watch github-pr')
  await chat.answer(card, 'deny')
  expect((await chat.turnEnd(1)).reason).toMatch(/pr was not started/)
  expect(await statuses(chat)).toEqual([])
  await chat.send('/workflow pr')
  await allow(chat)
  await chat.turnEnd(2)
  expect(await statuses(chat)).toEqual(['completed'])
})

test('a recipe of the user’s own reaches a chat, and asks first, as a command can change it', async () => {
  const { chat } = await kiroChat({ userHome: scratch(recipeFiles({ mine: ['say hi'] })) })
  await chat.send('/workflow mine')
  expect((await chat.openCard()).title).toBe('Run the workflow mine')
  await allow(chat)
  await chat.turnEnd(1)
  expect(await statuses(chat)).toEqual(['completed'])
})

test('a schedule from Slack runs a workflow, which asks and is reported there', async () => {
  const { env, owner } = await startSlack()
  const { gateway } = await approvedChat({ files, env })
  owner.say('/schedule 0 0 1 1 * /workflow two task=one')
  await owner.sees(/1 Jan/)
  const schedule = async () => (await gateway.json('/api/schedules')).schedules[0]
  await gateway.json(`/api/schedules/${(await schedule()).id}/runs`, {})
  for (const file of ['a.txt', 'b.txt']) await owner.press(await owner.sees(file), 'Allow')
  await owner.sees(/Scheduled: \/workflow two task=one.*Changed 2 files.*The run is completed/s)
  await expect.poll(async () => (await schedule()).runs).toMatchObject([{ outcome: 'done' }])
})

test('any name and inputs come through the command unchanged', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', '=', '"', '\\', '\n', '“', '”', "'", 'é'),
  })
  const inputs = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), text, { noNullPrototype: true })
  const property = fc.property(text, inputs, (name, given) => {
    const order = { verb: 'run', name, inputs: given }
    expect(readOrder(writeOrder(order).replace('/workflow ', ''))).toEqual(order)
  })
  await fc.assert(property, { seed: 8 })
  expect(readOrder("go a=two words b= c='x y=z'").inputs).toEqual({
    a: 'two words',
    b: '',
    c: 'x y=z',
  })
})
