// /undo, /rewind, /redo and /fork. test/checkpoint has the files' side, and test/kiro the session's.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { chatOn, sh, workspaceFolders } from '../support/puppet.ts'

const COMMIT = 'git -c user.name=Test -c user.email=test@example.com commit -qm'
const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n'

async function files(chat, ...paths) {
  return Promise.all(paths.map((path) => chat.file(path)))
}

async function remembered(chat) {
  return (await chat.ask(`say(texts.slice(0, -1).join())`)).text
}

test('/undo takes back files and words, whatever made the change, and /redo returns them', async () => {
  const project = repository({ 'a.txt': 'a\n', 'gone.txt': 'g\n', '.gitignore': 'out/\n' })
  const chat = await chatOn(project)
  await sh(chat, 'echo FIRST >first.txt')
  await sh(chat, 'echo SECOND >a.txt; rm gone.txt; mkdir out; echo built >out/x; echo n >new.txt')
  const paths = ['first.txt', 'a.txt', 'gone.txt', 'new.txt', 'out/x']

  expect(await chat.command('/undo')).toMatch(
    /Changed back: a\.txt, gone\.txt.*new\.txt\nIgnored files/,
  )
  expect(await files(chat, ...paths)).toEqual(['FIRST\n', 'a\n', 'g\n', undefined, 'built\n'])
  await chat.command('/redo')
  expect(await files(chat, ...paths)).toEqual(['FIRST\n', 'SECOND\n', undefined, 'n\n', 'built\n'])
  expect(await chat.command('/redo')).toBe('There is no undo to take back.')

  await chat.command('/undo')
  const recap = await remembered(chat)
  expect(recap).toContain('FIRST')
  expect(recap).not.toContain('SECOND')
  expect(git(project, 'status', '--short') + git(project, 'branch')).toBe('* main\n')
})

test('a turn’s commits go with it, so /apply delivers none, and /redo returns them', async () => {
  const project = repository({ 'a.txt': 'a\n', '.gitignore': '.env\n' })
  const source = await chatOn(project)
  await sh(source, 'echo wanted >a.txt')
  await sh(source, `echo KEY | tee key .env; git add -f .; ${COMMIT} Leak`)
  const chat = await source.goTo('/fork')
  expect(await chat.command('/undo')).toMatch(/branch is back where it was/)
  await chat.command('/apply')
  const history = git(project, 'log', '--all', '--patch')
  expect(history).toContain('+wanted')
  expect(history).not.toContain('KEY')
  await chat.command('/redo')
  expect(await sh(chat, 'git status --short; git log -1 --format=%s')).toBe('Leak\n')
})

test('commits in the project’s own folder stay, and the undo says so', async () => {
  const project = repository({ 'a.txt': 'a\n' })
  const chat = await (await chatOn(project)).goTo('/project 1 direct')
  await sh(chat, `echo b >a.txt; ${COMMIT} Second -a`)
  expect(await chat.command('/undo')).toMatch(/branch was not moved back/)
  expect(git(project, 'log', '--format=%s')).toBe('Second\nFirst\n')
})

test('edits made by hand since are kept, within a file too', async () => {
  const chat = await chatOn(repository({ 'both.txt': LINES, 'clash.txt': 'old\n' }))
  await sh(chat, 'sed -i.bak s/one/ONE/ both.txt; rm both.txt.bak; echo agent >clash.txt')
  await chat.receipt(1)
  writeFiles(workspaceFolders(chat.client)[0], {
    'both.txt': LINES.replace('one', 'ONE').replace('eight', 'mine'),
    'clash.txt': 'mine\n',
    'own.txt': 'mine\n',
  })
  expect(await chat.command('/undo')).toMatch(/left as they are: clash\.txt/)
  expect(await files(chat, 'both.txt', 'clash.txt', 'own.txt')).toEqual([
    LINES.replace('eight', 'mine'),
    'mine\n',
    'mine\n',
  ])
  expect(await remembered(chat)).toMatch(/have not seen: clash\.txt/)
})

test('/rewind goes back several turns, and an old receipt’s Undo asks first', async () => {
  const chat = await chatOn(repository({ 'a.txt': '0\n' }))
  for (const number of [1, 2, 3]) await sh(chat, `echo ${number} >a.txt`)
  expect(await chat.command('/rewind')).toMatch(/^3\. .*\n2\. .*\n1\. /)
  expect(await chat.command('/undo 2')).toMatch(/also takes back the 1 turn after it/)
  expect(await chat.file('a.txt')).toBe('3\n')
  expect(await chat.command('/rewind #2')).toMatch(/and the 1 turn after it/)
  expect(await chat.file('a.txt')).toBe('1\n')
  expect(await chat.command('/rewind 3')).toBe('That turn has been taken back already.')
  expect(await chat.command('/rewind 9')).toMatch(/no such turn/)
  expect(await chat.command('/rewind last')).toMatch(/Give a turn’s number/)

  await chat.command('/undo')
  expect(await chat.file('a.txt')).toBe('0\n')
  expect(await chat.command('/undo')).toBe('There is no turn to take back.')
  await chat.client.crashAndRestart()
  const again = chat.client.chat(chat.id)
  await again.command('/redo')
  await again.command('/redo')
  expect(await again.file('a.txt')).toBe('3\n')
})

test('a turn that a crash cut short gets its receipt, and can be undone', async () => {
  const before = await chatOn(repository({ 'a.txt': 'whole\n' }))
  await before.send(`sh('echo half >a.txt'); say('begun'); await wedge()`)
  await before.until(() => before.text())
  expect(await before.command('/undo')).toMatch(/A turn is running/)
  await before.client.crashAndRestart()

  const chat = before.client.chat(before.id)
  expect(await chat.receipt(1)).toMatchObject({ files: [{ path: 'a.txt' }] })
  await chat.command('/undo')
  expect(await chat.file('a.txt')).toBe('whole\n')
  expect(chat.cards()).toMatchObject([{ kind: 'continue', state: 'withdrawn' }])
})

test('a fork has its own files and history, from the end or from an earlier turn', async () => {
  const chat = await chatOn(repository({ 'a.txt': '0\n' }))
  await sh(chat, 'echo FIRST >a.txt')
  await sh(chat, 'echo SECOND >a.txt')
  const [atEnd, earlier] = [await chat.goTo('/fork'), await chat.goTo('/fork 2')]
  expect(await remembered(atEnd)).toMatch(/FIRST[^]*SECOND[^]*This is a fork/)
  expect(await remembered(earlier)).not.toContain('SECOND')
  await sh(atEnd, 'echo TANGENT >>a.txt')
  expect(await Promise.all([chat, atEnd, earlier].map((each) => each.file('a.txt')))).toEqual([
    'SECOND\n',
    'SECOND\nTANGENT\n',
    'FIRST\n',
  ])
  await atEnd.command('/rewind 3')
  expect(await remembered(atEnd)).toContain('This is a fork')
  await atEnd.command('/rewind 1')
  expect([await atEnd.file('a.txt'), await chat.file('a.txt')]).toEqual(['0\n', 'SECOND\n'])
})

test('in the project’s own folder, an undo leaves the index alone, and a fork is refused', async () => {
  const project = repository({ 'a.txt': 'a\n' })
  writeFiles(project, { 'staged.txt': 'mine\n' })
  git(project, 'add', 'staged.txt')
  const chat = await (await chatOn(project)).goTo('/project 1 direct')
  await sh(chat, 'echo changed >a.txt')
  expect(await chat.command('/fork')).toMatch(/directly|own folder/)
  await chat.command('/undo')
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('a\n')
  expect(git(project, 'status', '--short')).toBe('A  staged.txt\n')
})
