import { expect, test } from 'vitest'
import { decide, kiroChat, toolsOf } from './support.ts'

const files = { 'notes.txt': 'alpha\nbravo\nalpha\n' }

test('a command is shown exactly, runs once allowed, and a Deny carries its reason', async () => {
  const { chat, got } = await kiroChat()
  const { card } = await decide(chat, 'run echo hi | tee a.txt; exit 3', 'allow')
  expect(card).toMatchObject({ title: 'Run a command', command: 'echo hi | tee a.txt; exit 3' })
  expect(card.input).toBeUndefined()
  expect(toolsOf(chat)).toMatchObject([{ status: 'failed', exitCode: 3, output: 'hi\n' }])
  expect(chat.events.filter(({ type }) => type === 'tool_output')).toMatchObject([{ text: 'hi\n' }])

  const denied = await decide(chat, 'run rm a.txt', 'deny', { text: 'I need it' })
  expect(denied.text).toBe('Denied, because: I need it')
  expect(await chat.file('a.txt')).toBe('hi\n')
  expect([got('session/prompt').length, got('_session/steer').length]).toEqual([2, 0])
})

test('an edit shows its true change, or its arguments where that cannot be known', async () => {
  const { chat } = await kiroChat({ files })
  const cardOf = async (prompt, choice = 'deny') => (await decide(chat, prompt, choice)).card

  expect((await cardOf('replace notes.txt bravo $&')).diffs).toEqual([
    { path: 'notes.txt', patch: '@@ -1,3 +1,3 @@\n alpha\n-bravo\n+$&\n alpha' },
  ])
  expect((await cardOf('write ü/new.txt one')).diffs).toEqual([
    { path: 'ü/new.txt', patch: '@@ -1,0 +1,1 @@\n+one' },
  ])
  for (const [prompt, path, word] of [
    ['replace notes.txt alpha omega', 'notes.txt', 'omega'],
    ['append notes.txt charlie', 'notes.txt', 'charlie'],
    ['write /etc/hostname elsewhere', '/etc/hostname', 'elsewhere'],
    ['delete notes.txt', 'notes.txt', 'targetFile'],
  ]) {
    const card = await cardOf(prompt)
    expect(card).toMatchObject({ paths: [path], input: expect.stringContaining(word) })
    expect(card.diffs).toBeUndefined()
  }

  const diffs = [{ path: 'notes.txt', patch: '@@ -1,3 +1,1 @@\n-alpha\n bravo\n-alpha' }]
  expect((await cardOf('write notes.txt bravo', 'allow')).diffs).toEqual(diffs)
  expect(toolsOf(chat).at(-1)).toMatchObject({ status: 'completed', diffs, input: '' })
  expect(await chat.file('notes.txt')).toBe('bravo\n')
})

test('an unannounced call shows what it is about, and an MCP call is no command', async () => {
  const { chat } = await kiroChat()
  const cardOf = async (prompt) => (await decide(chat, prompt, 'deny')).card
  expect((await cardOf('unannounced run ls -la')).command).toBe('ls -la')
  expect((await cardOf('unannounced write a.txt one')).paths).toEqual(['a.txt'])
  expect((await cardOf('unannounced mcp {}')).input).toContain('probe/echo')

  const card = await cardOf('mcp {"command":"list","description":"all"}')
  expect([card.title, card.command]).toEqual(['@probe/echo', undefined])
  expect(JSON.parse(card.input)).toEqual({ command: 'list', description: 'all' })
  expect(toolsOf(chat).at(-1).command).toBeUndefined()
})

test.for([{}, { noUserInput: true }])('a question is answered or cancelled: %j', async (knobs) => {
  const { chat, got } = await kiroChat({ knobs })
  const prompt = 'ask Which one? | Tea | Coffee'
  const { card, text } = await decide(chat, prompt, '2', { kind: 'choice' })
  expect([card.text, ...card.choices.map(({ label }) => label)]).toEqual([
    'Which one?',
    'Tea',
    'Coffee',
  ])
  expect(text).toBe('You chose: Coffee')

  await chat.send(prompt)
  await chat.openCard('choice')
  await chat.send('/stop')
  expect((await chat.turnEnd(2)).outcome).toBe('stopped')
  await expect.poll(() => got().at(-1).result).toBeDefined()
  expect(got().at(-2).method).toBe('session/cancel')
  expect([chat.text(2), toolsOf(chat)]).toEqual(['', []])

  if (knobs.noUserInput) return
  const typed = await decide(chat, prompt, undefined, { kind: 'choice', text: 'Water' })
  expect(typed.text).toBe('You chose: Water')
})

test('a review’s files go back on Deny or /stop, and a shutdown leaves it undecided', async () => {
  const { gateway, chat } = await kiroChat({ files, knobs: { supervised: true } })
  const reviewOf = async (text) => {
    await chat.send(`write notes.txt ${text}`)
    await chat.answer(await chat.openCard(), 'allow')
    const card = await chat.openCard('review')
    expect(await chat.file('notes.txt')).toBe(`${text}\n`)
    return card
  }
  await chat.answer(await reviewOf('kept'), 'allow')
  expect((await chat.turnEnd(1)).outcome).toBe('done')

  const card = await reviewOf('denied')
  expect(card.diffs).toEqual([{ path: 'notes.txt', patch: '@@ -1,1 +1,1 @@\n-kept\n+denied' }])
  await chat.answer(card, 'deny')
  expect((await chat.turnEnd(2)).outcome).toBe('stopped')
  expect(await chat.file('notes.txt')).toBe('kept\n')

  await reviewOf('stopped')
  await chat.send('/stop')
  await chat.turnEnd(3)
  await expect.poll(() => chat.file('notes.txt')).toBe('kept\n')

  await reviewOf('shut down')
  await gateway.stop()
  await gateway.start()
  expect(await chat.file('notes.txt')).toBe('shut down\n')
})

test('an MCP server’s address is shown, and never opened', async () => {
  const { chat } = await kiroChat()
  const { text } = await chat.ask('open https://example.com/a\nopen javascript:x')
  expect(text).toBe('{"success":true}{"success":false}')
  expect(chat.notices()).toEqual(['Kiro asks you to open https://example.com/a'])
})

test('an MCP server’s form is filled in card by card, and a value that does not fit is asked again', async () => {
  const { chat } = await kiroChat()
  const properties = {
    region: { type: 'string', enum: ['eu', 'us'], enumNames: ['Europe', 'America'] },
    size: { type: 'integer', minimum: 1, maximum: 9 },
    backups: { type: 'boolean' },
    mail: { type: 'string', format: 'email' },
    tags: { type: 'array', items: { enum: ['a', 'b', 'c'] } },
  }
  const prompt = `elicit ${JSON.stringify({ properties, required: ['region', 'size'] })}`
  const turn = chat.ask(prompt)
  const labels = async () => (await chat.openCard('choice')).choices.map(({ label }) => label)
  expect(await labels()).toEqual(['Europe', 'America', 'Decline the form'])
  for (const [choice, text] of [
    ['1'],
    [undefined, '12'],
    [undefined, '3'],
    ['1'],
    ['skip'],
    [undefined, 'C, a'],
  ]) {
    await chat.answer(await chat.openCard('choice'), choice, text)
  }
  expect(chat.cards()[2].text).toMatch(/^That does not fit: too big/)
  const content = { region: 'us', size: 3, backups: false, tags: ['c', 'a'] }
  expect(JSON.parse((await turn).text)).toEqual({ action: 'accept', content })

  const declined = chat.ask(prompt)
  await chat.answer(await chat.openCard('choice'), 'decline')
  expect((await declined).text).toBe('{"action":"decline"}')
})
