import { expect, test } from 'vitest'
import { signIn } from '../support/kiro.ts'
import { kiroChat } from './support.ts'

test('/model waits for the late list, and choices outlast dormancy', async () => {
  const { gateway, chat, got } = await kiroChat({ knobs: { modelsMs: 300 } })
  expect(await chat.command('/model')).toMatch(/1\. auto \(current\)\n2\. claude-opus-5/)
  expect(await chat.command('/effort')).toContain('no choice of effort')
  expect(await chat.command('/model gpt')).toContain('No one model is called')
  for (const command of ['/mode plan', '/model sonnet', '/effort low', '/model opus']) {
    expect(await chat.command(command)).toContain(' set the ')
  }
  expect(await chat.command('/effort')).toContain('high (current)')
  await chat.command('/effort max')
  const chosen = 'mode=plan model=claude-opus-5 effort=max'
  expect((await chat.ask('options')).text).toBe(chosen)

  // With room for one agent, another chat puts this one to sleep.
  await gateway.stop()
  gateway.writeConfig({ maxAgents: 1 })
  await gateway.start()
  const again = gateway.chat(chat.id)
  expect((await again.ask('options')).text).toBe(chosen)
  await (await gateway.newChat()).ask('say mine')
  expect((await again.ask('options')).text).toBe(chosen)
  expect(got('session/load')).toHaveLength(2)
})

test.for([{}, { lenientLoad: true }])('a load repeats nothing: %j', async (knobs) => {
  const { chat, got } = await kiroChat({ knobs })
  await chat.ask('say one')
  expect(await chat.ask('crash')).toMatchObject({ outcome: 'interrupted' })
  await chat.ask('recall')
  expect(chat.text()).toBe('one\nI remember: say one | crash')
  // Two turns as reported, and an estimate for the one that crashed.
  expect(chat.transcript.credits).toBe(0.75)
  expect(chat.notices()).toEqual([expect.stringContaining('counts as 0.25 credits')])
  expect(got('session/load')).toHaveLength(1)
})

test.for([
  [{ forgetSessions: true }, /Session 'sess_.*' not found/],
  [{ forgetSessions: true, lenientLoad: true }, /no longer has its history/],
])('a load that fails gives a recap: %j', async ([knobs, cause]) => {
  const { gateway, chat } = await kiroChat()
  await chat.ask('say the word is quince')
  await chat.command('/drop')
  signIn(gateway.userHome, knobs)
  expect((await chat.ask('recall')).text).toMatch(/recap[^]*You: the word is quince/)
  expect(chat.notices().at(-1)).toMatch(cause)
  expect(chat.transcript.title).toBeUndefined()
})

test('a load that hangs can be stopped, and the conversation is not given up', async () => {
  const { gateway, chat, got } = await kiroChat()
  await chat.ask('say one')
  await chat.command('/drop')
  signIn(gateway.userHome, { hangOnLoad: true })
  await chat.send('say never')
  await expect.poll(() => got('session/load')).toHaveLength(1)
  signIn(gateway.userHome)
  await chat.send('/stop')
  expect((await chat.ask('recall')).text).toBe('I remember: say one')
})
