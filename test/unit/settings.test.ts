import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { Settings } from '../../gateway/settings/settings.ts'
import { scratch } from '../support/gateway.ts'

const bot = {
  name: 'bot',
  settings: z.object({ token: z.string().optional(), apiUrl: z.url().optional() }),
  variables: { token: 'BOT_TOKEN' },
}

function read(config, env = {}) {
  const text = typeof config === 'string' ? config : JSON.stringify(config)
  return new Settings(join(scratch({ 'config.json': text }), 'config.json'), env, [bot])
}

test('the environment wins, and a plugin sees its own settings alone', () => {
  const settings = read(
    { port: 1, maxAgents: 2, bot: { token: 'file', apiUrl: 'https://file.example' } },
    { POSTERN_PORT: '9', POSTERN_MAX_AGENTS: '', BOT_TOKEN: '123', WORKSPACE_DIR: '/project' },
  )
  expect(settings.core).toMatchObject({ port: 9, maxAgents: 2, project: '/project' })
  expect(settings.of('bot')).toEqual({ token: '123', apiUrl: 'https://file.example' })
})

test('values work as people save and paste them', () => {
  const config =
    '\ufeff{\r\n"port": "81", "owners": [" bot:1 "], "token": null, "bot": {"token": " t\\n"}\r\n}\r\n'
  const settings = read(config, { POSTERN_MEMBERS: 'bot:2, bot:3,\r', POSTERN_SPARE: 'False' })
  expect(settings.core).toMatchObject({ port: 81, owners: ['bot:1'], members: ['bot:2', 'bot:3'] })
  expect(settings.core.spare).toBe(false)
  expect(settings.of('bot').token).toBe('t')
  expect(read('').core.port).toBe(8080)
})

test.for([
  [{ bot: { tokn: 'x' } }, {}, 'unknown key "bot.tokn". Did you mean "bot.token"?'],
  [{ bto: {} }, {}, 'unknown key "bto". Did you mean "bot"?'],
  [{ 'bot.token': 'x' }, {}, 'Nest it under its plugin'],
  [{ bot: 'x' }, {}, '"bot" in config.json must be an object'],
  [{ port: 'eighty' }, {}, '"port" in config.json is wrong: expected number'],
  [{}, { POSTERN_PORT: '70000' }, 'POSTERN_PORT is wrong'],
  [{}, { POSTERN_CONFINE: 'bwrap' }, 'the nearest is'],
  [{ trust: 'AUTO' }, {}, 'the nearest is auto'],
  [{}, { POSTERN_OWNERS: 'bot:1,42' }, 'POSTERN_OWNERS is wrong: entry 2: expected channel:id'],
  [{}, { POSTERN_BOT_API_URI: 'x' }, 'Did you mean POSTERN_BOT_API_URL?'],
  ['[]', {}, 'must hold one JSON object'],
  ['{"port": 1\n"host": "x"}', {}, 'comma expected in line 2'],
])('%j with %j is refused by name', ([config, env, message]) => {
  expect(() => read(config, env)).toThrow(message)
})

test('saving keeps comments and other keys, and is refused where the environment wins', () => {
  const file = join(
    scratch({ 'config.json': '// mine\r\n{ "port": 81, /* why */ }' }),
    'config.json',
  )
  const settings = new Settings(file, { POSTERN_BOT_API_URL: 'https://bot.example' }, [bot])
  settings.save('bot', { token: undefined })
  settings.save('bot', { token: 'a "b"' })
  expect([settings.core.port, settings.of('bot').token]).toEqual([81, 'a "b"'])
  expect(readFileSync(file, 'utf8')).toMatch(/^\/\/ mine[^]*\/\* why \*\//)
  expect(() => settings.save('bot', { apiUrl: 'https://a.example' })).toThrow(
    /POSTERN_BOT_API_URL is set/,
  )
  expect(() => settings.save(undefined, { port: -1 })).toThrow(/"port"/)
  settings.save('bot', { token: undefined })
  expect(settings.of('bot').token).toBeUndefined()
})

test('an error never quotes a secret', () => {
  expect(() => read('{"token": hunter2}')).toThrow(/^(?!.*hunter2).*cannot be read as JSON/s)
})

test('a variable that resembles no setting is named, and does not stop the start', () => {
  expect(read({}, { POSTERN_SERVICE_HOST: '10.0.0.1' }).warnings).toEqual([
    expect.stringContaining('POSTERN_SERVICE_HOST is not a setting'),
  ])
})
