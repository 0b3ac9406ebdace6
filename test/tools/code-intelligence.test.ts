import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repository } from '../support/git.ts'
import { received, startKiroGateway } from '../support/kiro.ts'
import { install, settled, sh, withMise } from './support.ts'

const LIST = '.kiro/settings/lsp.json'
const ON = { enabled: true }

async function start(context, project, own) {
  const { env } = await withMise(context)
  const gateway = await startKiroGateway({ env: { ...env, POSTERN_PROJECT: project, ...own } })
  async function turn(enabled) {
    await gateway.json('/api/tools/language-servers', { language: 'python', enabled })
    expect(await settled(gateway, 'npm:pyright')).toMatchObject({ state: 'ready' })
  }
  const declared = () =>
    received(gateway.userHome, 'initialize').at(-1).params.clientCapabilities._meta.kiro.settings
      .codeIntelligence
  return { gateway, turn, declared }
}

test('a language server reaches idle chats and the spare, with no card and no change to show', async (context) => {
  const project = repository({ 'a.py': '' })
  const { gateway, turn, declared } = await start(context, project, { POSTERN_SPARE: 'true' })
  const chat = await gateway.newChat()
  await chat.ask('hello')
  expect(declared()).toBeUndefined()
  await gateway.logged(/A spare is ready[^]*A spare is ready/)

  await turn(true)
  // Kiro's stand-in is a Node script, and must not be run by this one.
  await install(gateway, 'node@20')
  expect(await chat.ask('hello')).toMatchObject({ outcome: 'done' })
  expect(declared()).toEqual(ON)
  const next = await gateway.newChat()
  await next.askAndAllow('write b.py b')
  expect((await next.receipt(1)).files).toMatchObject([{ path: 'b.py' }])
  for (const each of [chat, next]) {
    const { python } = JSON.parse(await sh(each, `cat ${LIST}`)).languages
    expect(python).toMatchObject({ args: ['--stdio'], file_extensions: ['py', 'pyi'] })
    expect(await sh(each, python.command)).toBe('pyright-langserver runs')
  }
  await gateway.json('/api/tools/remove', { tool: 'node' })
  await settled(gateway, 'node')
  expect(await sh(chat, 'git status --porcelain')).toBe('')
  await chat.ask('again')
  const fork = await next.goTo('/fork')
  await fork.ask('hello')
  expect(
    [chat, next, fork].flatMap((each) => each.cards()).filter(({ kind }) => kind === 'config'),
  ).toEqual([])

  await turn(false)
  await chat.ask('hello')
  expect(await sh(chat, 'ls -A .kiro/settings')).toBe('')
  expect(declared()).toBeUndefined()

  await turn(true)
  await chat.askAndAllow(`run rm ${LIST}; echo '{"languages":{"x":{"command":"own"}}}' >${LIST}`)
  await chat.send('hello')
  expect((await chat.openCard('config')).diffs).toMatchObject([{ path: LIST }])
})

test('a project’s own list and the user’s own folder are left alone', async (context) => {
  const project = repository({ 'a.py': '' })
  const other = repository({ [LIST]: '{"languages":{}}' })
  const projects = JSON.stringify({ app: { source: project }, other: { source: other } })
  const { gateway, turn, declared } = await start(context, undefined, {
    POSTERN_PROJECTS: projects,
  })
  await turn(true)
  const direct = await (await gateway.newChat()).goTo('/project app direct')
  await direct.ask('hello')
  expect(declared()).toEqual(ON)
  expect(existsSync(join(project, '.kiro'))).toBe(false)

  const own = await direct.goTo('/project other')
  const asked = own.ask('hello')
  await own.answer(await own.openCard('config'), 'allow')
  await asked
  expect(await own.file(LIST)).toBe('{"languages":{}}')
})
