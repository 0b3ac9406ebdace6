import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Gateway, ROOT, scratch, startGateway, writeFiles } from '../support/gateway.ts'

/** A plugin called `own`, in a folder outside the checkout. */
function ownPlugin(setup) {
  const zod = JSON.stringify(join(ROOT, 'node_modules/zod/index.js'))
  const source = `import { z } from ${zod}
    let starts = 0
    export default {
      name: 'own',
      settings: z.object({ word: z.string().default('one') }),
      setup(host, settings) { starts++; ${setup} },
    }`
  return scratch({ 'index.js': source, 'package.json': '{"type":"module"}' })
}

test('a plugin adds a command and a route, keeps tables and raises a card', async () => {
  const plugin = ownPlugin(`
    const db = host.database(['CREATE TABLE votes (choice TEXT)'])
    host.add('route', { name: 'GET /api/votes', handle: () => db.all('SELECT * FROM votes') })
    host.add('command', { name: 'vote', summary: 'Vote', async run(call) {
      const choices = [{ id: 'tea', label: 'Tea' }]
      const { answer } = await host.cards.ask(call.chat(), { kind: 'choice', title: 'Which?', choices })
      db.run('INSERT INTO votes VALUES (?)', answer.choice)
      call.reply('Counted')
    } })`)
  const gateway = await startGateway({ config: { plugins: [plugin] } })
  const chat = await gateway.newChat()
  expect(await chat.command('/help')).toContain('/vote – Vote')
  const reply = chat.command('/vote')
  await chat.answer(await chat.openCard('choice'), 'tea')
  expect(await reply).toBe('Counted')
  expect((await gateway.fetch('/api/votes', undefined, { authorization: '' })).status).toBe(401)

  // A command that a crash cut short is owned up to, and not run again.
  await chat.send('/vote')
  await chat.openCard('choice')
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  await again.until(() => /restarted during \/vote/.test(again.items('reply').at(-1)?.text))
  expect(await gateway.json('/api/votes')).toEqual([{ choice: 'tea' }])
})

test('a plugin restarts when its settings change, and a bad edit changes nothing', async () => {
  const plugins = [
    ownPlugin(`host.add('route', { name: 'GET /api/own', handle: () => ({ settings, starts }) })`),
  ]
  const gateway = await startGateway({ config: { plugins } })
  gateway.writeConfig({ plugins, own: { word: 'two' } })
  const changed = { settings: { word: 'two' }, starts: 2 }
  await expect.poll(() => gateway.json('/api/own')).toEqual(changed)

  gateway.writeConfig({ plugins, own: { wrod: 'three' } })
  await gateway.logged(/unknown key/)
  expect(await (await gateway.newChat()).command('/status')).toMatch(/Did you mean "own.word"\?/)
  expect(await gateway.json('/api/own')).toEqual(changed)
})

test('a plugin whose channel fails is named and restarted, while the rest go on', async () => {
  const plugin = ownPlugin(`host.add('channel', { name: 'own', limits: {}, async listen() {
    if (starts === 1) throw new Error('the line is down')
    host.log.info('listening again')
    await new Promise(() => {})
  } })`)
  const gateway = await startGateway({ config: { plugins: [plugin] } })
  await gateway.logged(/The plugin own failed: the line is down/)
  expect((await (await gateway.newChat()).ask('hello')).outcome).toBe('done')
  await gateway.logged(/listening again/)
  expect((await gateway.json('/api/status')).problems).toEqual([])
})

test('plugins that are missing, broken or stuck are named, and a chat goes on', async () => {
  const folder = scratch({
    'syntax.mjs': 'export default {',
    'nameless.mjs': 'export default { setup() {} }',
    'older.mjs': "export default { name: 'older', settings: { shape: { a: {} } }, setup() {} }",
    'point.mjs':
      "export default { name: 'point', setup: (host) => host.add('job', { name: 'a' }) }",
    'taken.mjs': "export default { name: 'web', setup() {} }",
    'stuck.mjs': "export default { name: 'stuck', setup: () => new Promise(() => {}) }",
    'late.mjs': `export default { name: 'late', setup(host) {
      host.add('route', { name: 'GET /api/chats/:other', handle: () => ({}) })
      host.serving.then(() => { throw new Error('thrown later') })
    } }`,
  })
  const plugins = ['missing', ...readdirSync(folder).map((name) => join(folder, name))]
  const gateway = await startGateway({ config: { plugins, syntax: { word: 'kept' } } })
  await gateway.logged(/The plugin late failed: thrown later/)
  expect((await (await gateway.newChat()).ask('hello')).outcome).toBe('done')
  expect(gateway.output).toMatch(/GET \/api\/chats\/:other cannot be served/)
  expect(gateway.output).toMatch(/stuck failed: its setup did not end within 10 s/)
  const problems = (await gateway.json('/api/status')).problems.join('\n')
  expect(problems).toMatch(
    /^missing: It cannot be loaded: there is no such file, folder or package/m,
  )
  expect(problems).toMatch(/nameless.mjs: .* needs a lower-case name/)
  expect(problems).toMatch(/older.mjs: .* of zod 4/)
  expect(problems).toMatch(/point: There is no extension point "job". There are: agent, /)
  expect(problems).toMatch(/syntax.mjs: .* Unexpected end of input/)
  expect(problems).toMatch(/taken.mjs: .* the name "web" is taken/)
})

test('a fault with no frame of the plugin in its stack ends that plugin alone', async () => {
  const folder = scratch({
    'request.mjs': `export default { name: 'request', setup(host) {
      host.serving.then(() => void host.fetch('http://127.0.0.1:1/'))
    } }`,
    'stream.mjs': `import { createReadStream } from 'node:fs'
      export default { name: 'stream', setup: (host) => host.add('command', {
        name: 'open', summary: 'Open', run(call) { createReadStream('absent'); call.reply('Opened') },
      }) }`,
    'words.mjs':
      "export default { name: 'words', setup() { setTimeout(() => { throw 'mere words' }) } }",
    'plain.mjs': `export default { name: 'plain', setup: (host) => host.add('channel', {
      name: 'plain', limits: {}, listen: () => new Promise(() => {}), menu() {},
    }) }`,
  })
  const plugins = readdirSync(folder).map((name) => join(folder, name))
  const gateway = await startGateway({ config: { plugins } })
  const chat = await gateway.newChat()
  expect(await chat.command('/open')).toBe('Opened')
  await gateway.logged(/The plugin stream failed: ENOENT/)
  await gateway.logged(/The plugin request failed: 127.0.0.1:1 cannot be reached/)
  await gateway.logged(/The plugin words failed: mere words/)
  expect((await chat.ask('hello')).outcome).toBe('done')
})

test('a package in the state folder loads by its name, and gets the gateway’s own API', async () => {
  const gateway = new Gateway({ config: { plugins: ['@team/greeter'] } })
  writeFiles(join(gateway.state, 'node_modules/@team/greeter'), {
    'package.json': '{"type":"module","exports":{".":{"types":"./no.d.ts","import":"./lib/a.js"}}}',
    'lib/a.js': `import { Refusal } from 'postern'
      export default { name: 'greeter', setup: (host) => host.add('route', {
        name: 'GET /api/greeting', handle() { throw new Refusal('conflict', 'Not today.') },
      }) }`,
  })
  await gateway.start()
  expect(await gateway.call('GET /api/greeting')).toEqual({ status: 409, error: 'Not today.' })
})

test.for([
  [{ config: { prot: 1 } }, /unknown key "prot"\. Did you mean "port"\?/],
  [
    { env: { POSTERN_OWNER: 'x:1' } },
    /POSTERN_OWNER is not a setting\. Did you mean POSTERN_OWNERS\?/,
  ],
  [{ env: { POSTERN_AGENT: 'nobody' } }, /no agent called "nobody"\. The agents are: .*demo/],
])('a wrong setting stops the start with one line: %j', async ([options, message]) => {
  const gateway = new Gateway(options)
  await expect(gateway.start()).rejects.toThrow(message)
  expect(gateway.output.split('\n').filter((line) => /^[^{]/.test(line))).toHaveLength(1)
})

test('the command line explains a taken port, a missing gateway and an unknown command', async () => {
  const running = await startGateway()
  const other = new Gateway({ env: { POSTERN_PORT: new URL(running.url).port } })
  await expect(other.start()).rejects.toThrow(/another program is using that port/)
  expect(await other.cli('link')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No Postern is running/),
  })
  expect((await other.cli('lnik')).stderr).toMatch(/no command "lnik"/)
  expect((await other.cli('--help')).stdout).toMatch(/^Usage: postern/)
})
