import { expect, test } from 'vitest'
import { received, startKiroGateway } from '../support/kiro.ts'
import { kiroChat, promptOf, toolsOf } from './support.ts'

test('a turn brings thoughts, ids, usage and a title, and keeps a subagent apart', async () => {
  const { chat } = await kiroChat()
  const turn = await chat.ask('think hmm\nsubagent say inner\nsubagent read a.txt\nsay outer')
  expect(turn).toMatchObject({ outcome: 'done', text: 'outer', credits: 0.25 })
  const [first, second, read, ...others] = toolsOf(chat)
  expect(first).toMatchObject({
    title: 'Sub-agent: general-task-execution',
    output: 'The helper is done.',
  })
  expect([first.parent, read.parent, others]).toEqual([undefined, second.id, []])
  expect(chat.items('text')).toMatchObject([
    { text: 'inner', parent: first.id },
    { text: 'outer', messageId: expect.stringMatching(/-say$/) },
  ])
  expect(chat.items('thought')).toMatchObject([{ text: 'hmm' }])
  expect(chat.events.filter(({ type }) => type === 'prompt_id')).toHaveLength(1)
  expect([chat.transcript.context, chat.transcript.title]).toEqual([2, undefined])

  await chat.ask('title A better name\nfallback claude-sonnet-5')
  expect(chat.transcript.title).toBe('A better name')
  expect(chat.notices()).toEqual(['Kiro fell back from auto to claude-sonnet-5 for this turn.'])
})

test('an error is shown once, with the cure for its type', async () => {
  const { chat } = await kiroChat()
  for (const [type, words] of Object.entries({
    UsageLimitReachedError: /monthly usage limit\. Wait for the limit to reset/,
    ModelThrottleError: /too many requests\. Try again/,
    ContextWindowExceededError: /\/compact/,
    InvalidModelError: /\/model/,
    NovelError: /^Kiro reported: Something went wrong\.$/,
    TokenExpiredError: /expired\. .*\/login/,
  })) {
    const reason = expect.stringMatching(words)
    expect(await chat.ask(`say trying\nfail ${type}`)).toMatchObject({ outcome: 'failed', reason })
  }
  expect(chat.notices()).toEqual([])
})

test('a message joins the turn at a tool boundary, and its marker is not shown', async () => {
  const { chat, got } = await kiroChat()
  await chat.send('await-steer\nread a.txt')
  await chat.until(() => chat.transcript.turn)
  const turn = await chat.ask('say pineapple [STEERING wheel] [')
  expect(turn).toMatchObject({ turn: 1, text: 'pineapple [STEERING wheel] [\n\n' })
  expect(got('session/prompt')).toHaveLength(1)
  expect(got('_session/steer/clear')).toEqual([])
})

test.for([
  ['await-steer', 0],
  ['linger', 1],
])('a steer that was not read runs next, exactly once: %s', async ([step, clears]) => {
  const { chat, got } = await kiroChat()
  await chat.send(step)
  await chat.until(() => chat.transcript.turn)
  const text = 'read a.txt\nsay once'
  expect(await chat.ask(text)).toMatchObject({ turn: 2, text: 'once' })
  expect(promptOf(chat, text).state).toBe('started')
  expect((await chat.ask('recall')).text).toBe(`I remember: ${step} | ${text}`)
  expect([got('_session/steer').length, got('_session/steer/clear').length]).toEqual([1, clears])
})

test('an early /stop is held until Kiro would hear it', async () => {
  const { chat, got } = await kiroChat({ knobs: { turnStartMs: 500 } })
  await chat.send('hang')
  await chat.until(() => chat.transcript.turn)
  await chat.send('/stop')
  expect((await chat.turnEnd(1)).outcome).toBe('stopped')
  expect((await chat.ask('say again')).text).toBe('again')
  expect(got('initialize')).toHaveLength(1)
})

test('a turn that Kiro begins is shown, and a prompt waits for it', async () => {
  const { chat, got } = await kiroChat()
  await chat.ask('later write a.txt own')
  const card = await chat.openCard()
  expect(chat.notices()).toEqual(['Kiro began a turn of its own.'])
  const next = chat.ask('read a.txt')
  await chat.until(() => chat.transcript.turn)
  await chat.answer(card, 'allow')
  await next
  expect(toolsOf(chat).at(-1)).toMatchObject({ title: 'Read File', output: 'own\n' })

  await chat.ask('later hang')
  await chat.until(() => chat.notices().length === 2)
  await chat.send('say never')
  await chat.until(() => chat.transcript.turn)
  await chat.send('/stop')
  expect((await chat.turnEnd(4)).outcome).toBe('stopped')
  expect((await chat.ask('say free')).text).toBe('free')
  expect(got('session/prompt')).toHaveLength(4)
})

test('a turn that Kiro begins keeps its process, until /stop cancels it', async () => {
  const gateway = await startKiroGateway({ env: { POSTERN_MAX_AGENTS: '1' } })
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  await chat.ask('later hang')
  await chat.until(() => chat.notices().length)
  const waiting = other.ask('say mine')
  await other.until(() => other.notices().join().includes('All agents are busy'))
  await chat.send('/stop')
  expect((await waiting).text).toBe('mine')
  expect(received(gateway.userHome, 'session/cancel')).toHaveLength(1)
})

test('compaction is announced once, whoever began it', async () => {
  const { chat } = await kiroChat()
  await chat.ask('compact')
  expect(chat.transcript.context).toBe(2)
  await chat.command('/compact')
  expect(chat.transcript.context).toBe(1)
  expect(chat.notices()).toEqual([
    'Kiro is compacting the conversation.',
    'Kiro compacted the conversation.',
    expect.stringMatching(/^(?!Kiro).* compacted the conversation\.$/),
  ])
})

test('a failed compaction says why, and a turn that it has silenced can be stopped', async () => {
  const { chat } = await kiroChat({ knobs: { failCompact: true } })
  const failure = 'Kiro could not compact the conversation: The model is busy.'
  await chat.send('compact-fail')
  await chat.until(() => chat.notices().includes(failure))
  await chat.send('/stop')
  await chat.turnEnd(1)
  expect(await chat.command('/compact')).toContain(failure)
})
