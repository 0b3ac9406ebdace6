// What every channel must do. `start(env)` gives a gateway, and an `owner` who speaks to it.
import { expect, test } from 'vitest'
import { scratch } from '../support/gateway.ts'
import { KIRO_BIN, received, signIn } from '../support/kiro.ts'

/** The channel in front of the Kiro simulator. */
export async function withKiro(start, env = {}) {
  const started = await start({ POSTERN_AGENT: 'kiro', POSTERN_KIRO_BIN: KIRO_BIN, ...env })
  signIn(started.gateway.userHome)
  const prompts = () =>
    received(started.gateway.userHome, 'session/prompt').map(({ params }) => params.prompt)
  return { ...started, prompts }
}

export function channelContract(start) {
  test('a card shows the exact call; Allow runs it, and Deny passes on its reason', async () => {
    const { gateway, owner } = await withKiro(start)
    const command = `echo '<b>*a* & _b_</b>' >made.txt`
    const card = await owner.card('Allow', await owner.say(`run ${command}`))
    expect(card.text).toContain(command)
    const chat = await gateway.latestChat()
    expect(await chat.file('made.txt')).toBeUndefined()
    await owner.press(card, 'Allow')
    await owner.sees('Allowed by Owner')
    await chat.turnEnd(1)
    expect(await chat.file('made.txt')).toBe('<b>*a* & _b_</b>\n')

    await owner.reply(
      await owner.card('Deny', await owner.say('write no.txt x')),
      'Deny not that one',
    )
    await owner.sees(/Denied by Owner.*: not that one/)
    await chat.turnEnd(2)
    expect(await chat.file('no.txt')).toBeUndefined()
    expect(JSON.stringify(received(gateway.userHome))).toContain('"rejectionReason":"not that one"')
  })

  test('a card that is answered elsewhere says so here, and a question takes typed words', async () => {
    const { gateway, owner } = await withKiro(start)
    await owner.card('Allow', await owner.say('run true\nask Which name? | Short | Long'))
    const chat = await gateway.latestChat()
    await chat.answer(await chat.openCard(), 'allow')
    await owner.sees('Allowed by Owner (script)')
    await owner.reply(await owner.card('Short'), 'Neither, call it gate')
    await chat.turnEnd(1)
    expect(chat.text()).toContain('Neither, call it gate')
  })

  test('a message joins the running turn, and /stop never waits behind one', async () => {
    const { gateway, owner, prompts } = await withKiro(start)
    await owner.ask('say Ready', /^Ready/m)
    const chat = await gateway.latestChat()
    await chat.turnEnd(1)
    await owner.say('say Begun\nawait-steer\nread none\nhang')
    await chat.until(() => chat.text().includes('Begun'))
    await owner.say('say Steered')
    await chat.until(() => chat.items('prompt').some(({ state }) => state === 'joined'))
    await owner.ask('/Stop ', 'Stopped by Owner')
    expect(await chat.turnEnd(2)).toMatchObject({ outcome: 'stopped' })
    expect(prompts()).toHaveLength(2)
  })

  test('pickers choose a model, a project and a chat', async () => {
    const projects = { one: { source: scratch() }, two: { source: scratch() } }
    const { owner } = await withKiro(start, { POSTERN_PROJECTS: JSON.stringify(projects) })
    await owner.ask('say First chat', /^First chat/m)
    const models = await owner.card('✓', await owner.say('/model'))
    await owner.press(models, 'Claude')
    await owner.sees('set the model to Claude')
    await owner.press(await owner.card('two', await owner.say('/project')), 'two')
    await owner.ask('/status', 'made on first use')
    await owner.press(await owner.card('2. say First', await owner.say('/chats')), '2. say First')
    await owner.ask('/status', /Model: Claude[^]*a copy of one/)
  })

  test('a path is a prompt, a slip is answered, and the chat goes on', async () => {
    const { owner, prompts } = await withKiro(start)
    await owner.ask('/get absent.txt', /no such file|no chat here/)
    await owner.ask('/model nothing-like-it', 'Did you mean')
    await owner.say('/etc/hosts is wrong')
    await expect.poll(prompts).toEqual([[{ type: 'text', text: '/etc/hosts is wrong' }]])
  })

  test('an answer of many chunks arrives whole', async () => {
    const { owner } = await withKiro(start)
    const words = Array.from({ length: 400 }, (_, index) => `w${index}x`).join(' ')
    await owner.say(`say ${words}`)
    await owner.sees(
      (message) =>
        message.text.startsWith('w0x') &&
        message.text.includes('w399x') &&
        !message.text.includes('Working'),
    )
    expect(owner.texts.join()).toContain(words)
  })

  test('after kill -9 the words and the card are there, and nothing has run twice', async () => {
    const { gateway, owner, prompts } = await withKiro(start)
    const card = await owner.card('Allow', await owner.say('say So far\nwrite a.txt a'))
    await gateway.crashAndRestart()
    await owner.reconnect?.()
    await owner.sees('Postern was restarted.')
    await owner.sees(/^So far/m)
    expect(prompts()).toHaveLength(1)
    await owner.press(card, 'Allow')
    await expect.poll(() => JSON.stringify(prompts()[1] ?? '')).toContain('It is allowed')
  })

  test('at SIGTERM people are told before it goes, and Continue works when it is back', async () => {
    const { gateway, owner, prompts } = await withKiro(start, { POSTERN_TRUST: 'edits' })
    await owner.say('write a.txt a\nsay Begun\nhang')
    await expect.poll(prompts).toHaveLength(1)
    const chat = await gateway.latestChat()
    await chat.until(() => chat.text().includes('Begun'))
    await gateway.stop()
    await owner.sees('Postern was stopped.')
    await gateway.start()
    await owner.reconnect?.()
    await owner.card('Undo')
    expect(prompts()).toHaveLength(1)
    await owner.press(await owner.card('Continue'), 'Continue')
    await expect.poll(() => JSON.stringify(prompts()[1] ?? '')).toContain('where you left off')
  })

  test('a receipt’s buttons show the diff and take the turn back, and Redo returns it', async () => {
    const { gateway, owner } = await withKiro(start, { POSTERN_TRUST: 'edits' })
    const receipt = await owner.card('Undo', await owner.say('write _a_b_.txt <b>one</b>'))
    expect(receipt.text).toMatch(/^Changed 1 file \+1 · [\d.]+ credits · \d+ s\n_a_b_\.txt \(new\)/)
    const chat = await gateway.latestChat()
    await owner.press(receipt, 'Diff')
    await owner.sees('+<b>one</b>')
    await owner.press(receipt, 'Undo')
    const undone = await owner.card('Redo')
    expect(await chat.file('_a_b_.txt')).toBeUndefined()
    await owner.press(undone, 'Redo')
    await owner.sees('brought back 1 turn')
    expect(await chat.file('_a_b_.txt')).toBe('<b>one</b>\n')
  })

  test('"Always" is pressed, listed and revoked, and a limit is raised on its card', async () => {
    const { gateway, owner } = await withKiro(start)
    await owner.press(await owner.card('Always', await owner.say('run touch a')), 'Always')
    await owner.sees('always in this chat')
    const chat = await gateway.latestChat()
    await chat.turnEnd(1)
    await owner.ask('/budget 0.01', 'set the limit')
    await owner.press(await owner.card('Allow 0.01', await owner.say('run touch a')), 'Allow')
    await chat.turnEnd(2)
    expect(chat.cards().map(({ kind }) => kind)).toEqual(['permission', 'budget'])
    await owner.press(await owner.card('Revoke', await owner.say('/always')), 'Revoke')
    await owner.sees(/^Revoked.*touch/)
  })

  test('/get sends a file, and /web gives the chat’s address', async () => {
    const { gateway, owner } = await withKiro(start, {
      POSTERN_PROJECT: scratch({ 'docs/a b.txt': 'bytes' }),
    })
    const { text } = await owner.ask('/web', '/chats/')
    expect(text).toContain(`/chats/${(await gateway.latestChat()).id}`)
    await owner.say('/get “docs/a b.txt”')
    await expect
      .poll(async () => (await owner.files).map(({ name, content }) => [name, String(content)]))
      .toEqual([['a_b.txt', 'bytes']])
  })
}
