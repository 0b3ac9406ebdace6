// Files and conversation go back, come back and fork together. v3 copies its session for that, and
// v2 goes on from a recap.
import { expect, test } from 'vitest'
import { ENGINES, kiroChat } from './support.ts'

const files = { 'a.txt': 'one\n' }

/** A chat of three turns, which leave `a.txt` as "second", "third" and gone. */
async function threeTurns(engine) {
  const started = await kiroChat({ engine, files })
  for (const prompt of ['write a.txt second', 'run echo third >a.txt', 'run mv a.txt moved.txt']) {
    await started.chat.askAndAllow(prompt)
  }
  return started
}

/** The file, the turns that Kiro knows of, and whether it knows them from a recap. */
async function stateOf(chat) {
  const { text } = await chat.ask('recall')
  const words = ['second', 'third', 'moved'].filter((word) => text.includes(word))
  return [await chat.file('a.txt'), words.join(' '), text.includes('recap')]
}

test.for(ENGINES)('/undo, /redo and /rewind on %s', async (engine) => {
  const { gateway, chat: before } = await threeTurns(engine)
  const isRecap = engine === 'v2'
  await before.command('/undo')
  expect([await before.file('a.txt'), await before.file('moved.txt')]).toEqual([
    'third\n',
    undefined,
  ])
  // This wakes Kiro in the shorter conversation.
  await before.command('/model opus')
  await before.command('/redo')
  expect(await stateOf(before)).toEqual([undefined, 'second third moved', false])

  await before.command('/rewind 3')
  await gateway.crashAndRestart()
  const chat = gateway.chat(before.id)
  expect(await stateOf(chat)).toEqual(['third\n', 'second third', isRecap])
  await chat.command('/rewind 2')
  expect(await stateOf(chat)).toEqual(['second\n', 'second', isRecap])
  expect((await chat.ask('options')).text).toContain('model=claude-opus-5')
  await chat.command('/rewind 1')
  expect(await stateOf(chat)).toEqual(['one\n', '', false])
  expect(chat.notices().join()).not.toMatch(/could not/)
})

test.for(ENGINES)('/fork has its own files and conversation on %s', async (engine) => {
  const { chat } = await threeTurns(engine)
  const isRecap = engine === 'v2'
  const tangent = await chat.goTo('/fork')
  expect(await stateOf(tangent)).toEqual([undefined, 'second third moved', isRecap])
  await tangent.askAndAllow('write moved.txt tangent')
  await chat.askAndAllow('write own.txt original')
  expect([await chat.file('moved.txt'), await tangent.file('own.txt')]).toEqual([
    'third\n',
    undefined,
  ])
  expect((await chat.ask('recall')).text).not.toContain('tangent')
  expect((await tangent.ask('recall')).text).not.toContain('original')

  await tangent.command('/rewind 3')
  expect(await stateOf(tangent)).toEqual(['third\n', 'second third', isRecap])
  const earlier = await chat.goTo('/fork 2')
  expect(await stateOf(earlier)).toEqual(['second\n', 'second', isRecap])
  expect(await chat.file('moved.txt')).toBe('third\n')
})

test('after a further turn, /redo brings the files back and tells Kiro', async () => {
  const { chat } = await threeTurns('v3')
  await chat.command('/undo')
  await chat.ask('say meanwhile')
  await chat.command('/redo')
  expect(await chat.file('moved.txt')).toBe('third\n')
  expect((await chat.ask('recall')).text).toMatch(/meanwhile.*is back in: .*moved\.txt/)
})

test('a copy that ends elsewhere gives way to a recap', async () => {
  const { chat } = await kiroChat({ knobs: { forksWhole: true } })
  await chat.ask('say kept')
  await chat.ask('say dropped')
  await chat.command('/undo')
  const { text } = await chat.ask('recall')
  expect(text).toMatch(/recap[^]*kept/)
  expect(text).not.toMatch(/dropped/)
})
