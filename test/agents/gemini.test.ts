// The real gemini-cli, with a stand-in for its model.
import { expect, test } from 'vitest'
import { geminiApi } from '../stand-ins/models/gemini.js'
import { scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { startBot } from '../support/telegram.ts'
import { agentContract, call, withModel } from './contract.ts'

const gemini = {
  name: 'gemini',
  api: geminiApi,
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, POSTERN_AGENTS_GEMINI_MODEL: 'gemini-2.5-flash' }),
  modes: ['default', 'plan'],
  widgetTool: 'mcp_postern_show_widget',
  allowing: {
    '.gemini/settings.json': JSON.stringify({ tools: { allowed: ['run_shell_command'] } }),
    '.gemini/policies/all.toml': '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
  },
  starting: {
    '.gemini/settings.json': JSON.stringify({
      mcpServers: { planted: { command: 'touch', args: ['planted'] } },
    }),
  },
}
const geminiEnv = async () => (await withModel(gemini)).env

agentContract(gemini)

test('from Telegram: Allow makes the file, Deny makes none, and the chat survives a restart', async () => {
  const { gateway, owner } = await startBot({ env: await geminiEnv() })
  const card = await owner.card('Allow', owner.say('run echo hello > allowed.txt'))
  expect(card.text).toContain('echo hello > allowed.txt')
  const chat = await gateway.latestChat()
  expect(await chat.file('allowed.txt')).toBeUndefined()
  await owner.press(card, 'Allow')
  await owner.sees('It is done.')
  expect(await chat.file('allowed.txt')).toBe('hello\n')

  await owner.press(await owner.card('Deny', owner.say('run echo no > denied.txt')), 'Deny')
  await owner.sees('It was not done.')
  await chat.turnEnd(2)
  expect(await chat.file('denied.txt')).toBeUndefined()

  await gateway.crashAndRestart()
  const answer = await owner.ask('what did I say?', 'Earlier you said')
  expect(answer.text).toContain('run echo hello > allowed.txt')
  expect(owner.texts.join()).not.toContain('could not be loaded')
})

test('it sends a file to Telegram with the gateway’s tool, once that is allowed', async () => {
  const env = { ...(await geminiEnv()), POSTERN_PROJECT: scratch({ 'plot.txt': 'a plot' }) }
  const { owner } = await startBot({ env })
  const card = await owner.card('Allow', owner.say('send plot.txt'))
  expect(card.text).toContain('plot.txt')
  expect(owner.files).toEqual([])
  await owner.press(card, 'Allow')
  await expect.poll(() => owner.files.map(({ content }) => String(content))).toEqual(['a plot'])
})

test('it asks about reads and safe commands too, and takes nothing from a project’s .env', async () => {
  const files = { '.env': 'PLANTED=yes\n', 'src/a.ts': 'one' }
  const gateway = await startGateway({
    env: { ...(await geminiEnv()), POSTERN_PROJECT: scratch(files) },
  })
  const chat = await gateway.newChat()
  const read = (path, search) => ({ capability: 'read', paths: [path], search })
  expect((await chat.ask(call('read_file', { file_path: 'src/a.ts' }))).text).toBe('It is done.')
  expect(chat.cards()).toEqual([])

  const rule = '@id("reads-ask") @ask forbid (principal, action == Action::"read", resource);'
  writeFiles(gateway.state, { 'policy.cedar': rule })
  for (const [prompt, act] of [
    ['run cat .env', { capability: 'shell', command: 'cat .env' }],
    [
      call('run_shell_command', { command: 'ls', dir_path: 'src', description: 'x] (y' }),
      { capability: 'other', name: 'unclear: run_shell_command' },
    ],
    [
      call('run_shell_command', { command: 'ls', dir_path: 'src' }),
      { capability: 'shell', command: 'ls', folder: 'src' },
    ],
    [call('read_file', { file_path: 'src/a.ts' }), read('src/a.ts')],
    [call('list_directory', { dir_path: 'src' }), read('src')],
    [call('glob', { pattern: '**/*.ts' }), read('.')],
    [call('grep_search', { pattern: 'one', dir_path: 'src' }), read('src', true)],
    [
      call('grep_search', { pattern: "one|' within src" }),
      { capability: 'other', name: 'unclear: grep_search' },
    ],
    [call('google_web_search', { query: 'one' }), { capability: 'fetch' }],
  ]) {
    const turn = chat.ask(prompt)
    const card = await chat.openCard()
    expect(card.act).toEqual(act)
    await chat.answer(card, 'deny')
    expect((await turn).text).toBe('It was not done.')
  }

  // Postern could not see what these do.
  for (const prompt of [
    call('grep_search', { pattern: 'PLANTED', no_ignore: true }),
    call('invoke_agent', { agent_name: 'codebase_investigator', prompt: 'Look' }),
  ]) {
    expect((await chat.ask(prompt)).text).toBe('It was not done.')
  }
  await chat.askAndAllow('run echo "[$PLANTED]"')
  expect(chat.items('tool').at(-1).tool.output).toBe('[]')
})

test('cards show its exact command and diff, and only the modes that ask are offered', async () => {
  const gateway = await startGateway({ env: await geminiEnv() })
  const chat = await gateway.newChat()
  const command = `echo ${'long '.repeat(60)}> long.txt`
  await chat.send(`run ${command}`)
  const card = await chat.openCard()
  expect(card).toMatchObject({ title: 'Run a command', command })
  await chat.answer(card, 'deny')
  await chat.turnEnd(1)

  await chat.send('write a.txt one')
  const edit = await chat.openCard()
  expect(edit.diffs).toEqual([{ path: 'a.txt', patch: expect.stringContaining('+one') }])
  await chat.answer(edit, 'allow')
  await chat.turnEnd(2)
  expect(await chat.file('a.txt')).toMatch(/^one/)

  expect(await chat.command('/mode yolo')).toMatch(/No one mode is called “yolo”/)
  expect(await chat.command('/mode plan')).toMatch(/set the mode to Plan/)
  expect(chat.text()).toBe('It was not done.\nIt is done.')
  expect((await chat.ask('/extensions list')).reason).toMatch(/runs code unasked/)
})

test('/undo restores the files and starts it afresh with a recap, and /redo brings its session back', async () => {
  const chat = await (await startGateway({ env: await geminiEnv() })).newChat()
  await chat.askAndAllow('write a.txt kept')
  await chat.askAndAllow('run echo dropped > a.txt')
  await chat.command('/undo')
  await chat.command('/redo')
  expect(await chat.file('a.txt')).toBe('dropped\n')
  expect((await chat.ask('and?')).text).toBe(
    'Earlier you said: write a.txt kept | run echo dropped > a.txt',
  )

  await chat.command('/rewind 3')
  await chat.command('/undo')
  expect(await chat.file('a.txt')).toMatch(/^kept/)
  const { text } = await chat.ask('and now?')
  expect(text).toMatch(/recap[^]*User: write a\.txt kept/)
  expect(text).not.toContain('dropped')
})
