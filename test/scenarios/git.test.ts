import { existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { chatOn, openGate, promptsRun } from '../support/puppet.ts'
import { commitFiles, handleOf, repositoryChat } from '../support/repository-chat.ts'

const OK = { status: 200 }
const refused = (status, words) => ({ status, error: expect.stringContaining(words) })
const tip = (folder, ref = 'HEAD') => git(folder, 'rev-parse', ref)
const bytes = (folder, path) => readFileSync(join(folder, path), 'latin1')

async function pull({ post }, branch = 'main') {
  expect(await post('fetch')).toMatchObject(OK)
  return post('merge', { branch, project: true })
}

async function resolve({ get, post }, file, take) {
  const { conflict } = await get('conflict', { file })
  return post('resolve', { file, stamp: conflict.stamp, take })
}

test('files of any name are shown, staged, unstaged and discarded one by one', async () => {
  const { sh, get, post, status, paths } = await repositoryChat({ 'a.txt': 'a\n' })
  sh(
    `for name in -rf '*' ':(top)b' '%41' 'two\nlines\n' "$(printf 'caf\\351')" ' ü'; do echo new >"./$name"; done`,
  )
  const { files } = (await status()).unstaged
  expect(files.map(({ path }) => path)).toContain('two⟨U+000A⟩lines⟨U+000A⟩')
  expect(files).toHaveLength(7)
  for (const [done, { id: file, path }] of files.entries()) {
    expect((await get('patch', { file })).patch, path).toBe('@@ -0,0 +1 @@\n+new')
    await post('stage', { file })
    expect(await paths('staged')).toEqual([path])
    expect((await get('patch', { file, side: 'staged' })).patch).toBe('@@ -0,0 +1 @@\n+new')
    await post('unstage', { file })
    expect(await post('discard', { file })).toEqual(OK)
    expect((await status()).unstaged.count).toBe(6 - done)
  }
  expect(sh('ls')).toBe('a.txt\n')
})

test('a discard keeps what is staged, and takes nothing but its own file', async () => {
  const { sh, post, get, folder } = await repositoryChat({ a: 'a\n', b: 'b\n', 'c/d': 'd\n' })
  const outside = scratch({ d: 'not yours' })
  sh(`echo staged >a; git add a; echo later >a; rm -r b c; mkdir b; echo work >b/new`)
  sh(`ln -s ${outside} c; ln -s ${outside}/d link; git init -q inner; echo work >inner/x`)
  expect(await post('discard', { file: 'a' })).toEqual(OK)
  expect(bytes(folder, 'a')).toBe('staged\n')
  expect(await post('discard', { file: 'b' })).toEqual(refused(409, 'A folder has taken'))
  expect(await post('discard', { file: 'c/d' })).toEqual(refused(409, 'a link has taken'))
  expect(await post('discard', { file: 'inner/' })).toEqual(refused(409, 'repository of its own'))
  expect((await get('patch', { file: 'c/d' })).patch).toBe('@@ -1 +0,0 @@\n-d')
  expect((await get('patch', { file: 'link' })).patch).toContain(`+${outside}/d`)
  expect(await post('discard', { file: 'link' })).toEqual(OK)
  for (const file of ['..', '../home', `${outside}/d`, '.', '', '.git/config', 'b/', 'a\0']) {
    expect(await post('discard', { file }), file).toEqual(refused(404, 'no such change'))
    expect(await post('stage', { file }), file).toEqual(refused(404, 'no such change'))
  }
  expect(await post('stage')).toEqual(OK)
  expect(sh('git ls-files; cat inner/x')).toBe('a\nb/new\nc\nwork\n')
  expect(bytes(outside, 'd')).toBe('not yours')
})

test('a FIFO, a 1 GB file and a great many files hold nothing up', async () => {
  const { sh, get, post, status } = await repositoryChat({ pipe: 'a\n', 'sub/a': 'a\n' })
  sh('rm pipe; mkfifo pipe other; truncate -s 1G huge')
  expect(await get('patch', { file: 'huge' })).toMatchObject({ binary: true })
  expect(await get('patch', { file: 'pipe' })).toHaveProperty('status')
  expect(await post('stage')).toEqual(refused(413, 'huge is over 100 MB'))
  expect(await post('stage', { file: 'pipe' })).toEqual(refused(409, 'unsupported file type'))
  expect(await post('discard', { file: 'pipe' })).toEqual(OK)
  sh('rm huge; mkdir many; cd many; seq 3000 | xargs touch')
  expect(await post('stage')).toEqual(OK)
  const { count, files } = (await status()).staged
  expect([count, files.length]).toEqual([3000, 1000])
})

test('a chat with no project commits, branches and logs, and has nowhere to push', async () => {
  const { sh, get, post, status, chat } = await handleOf(await chatOn(undefined))
  expect(await get('log')).toMatchObject({ commits: [] })
  expect(await post('commit', { message: 'Empty' })).toEqual(refused(409, 'Nothing is staged'))
  sh('echo a >a')
  for (const verb of ['stage', 'unstage', 'stage']) expect(await post(verb)).toEqual(OK)
  expect(await post('commit', { message: ' ' })).toMatchObject({ status: 400 })
  expect(await post('commit', { message: '# Füße\n\n--amend' })).toEqual(OK)
  expect((await get('log')).commits).toMatchObject([{ message: '# Füße\n\n--amend' }])
  for (const branch of ['-f', '--orphan', 'a..b', 'a b', 'HEAD', '@{-1}', 'a\nb', 'a\0', 'a:b'])
    expect(await post('switch', { branch, create: true })).toEqual(refused(400, 'no such name'))
  expect(await post('switch', { branch: 'größer', create: true })).toEqual(OK)
  expect((await status()).branch).toBe('größer')
  expect((await get('branches')).branches).toHaveLength(2)
  expect(await post('push', { branch: 'a' })).toEqual(refused(409, 'no project'))
  await chat.ask('say("")')
  expect(readFileSync(sh('realpath ../tmp/prompts.log').trim(), 'utf8')).toContain(
    'committed “# Füße',
  )
})

test('a plain folder is explained', async () => {
  const { chat, post, get } = await handleOf(await chatOn(scratch({ a: 'a' })))
  expect(await chat.client.json(`/api/chats/${chat.id}/git`)).toEqual({ source: 'folder' })
  expect(await post('stage')).toEqual(refused(409, 'plain folder'))
  expect(await get('log')).toEqual(refused(409, 'plain folder'))
})

test('nothing is changed during a turn, or its review', async () => {
  const { chat, gateway, post, paths } = await repositoryChat(
    { a: 'a' },
    { POSTERN_TRUST: 'supervised' },
  )
  await chat.send('sh("echo b >a"); say("begun"); await gate("go")')
  await chat.until(() => chat.text() === 'begun')
  expect(await paths('unstaged')).toEqual(['a'])
  const deeds = {
    stage: {},
    discard: { file: 'a' },
    switch: { branch: 'main' },
    fetch: {},
    push: { branch: 'x' },
  }
  for (const [verb, body] of Object.entries(deeds))
    expect(await post(verb, body)).toEqual(refused(409, 'A turn is running'))
  openGate(gateway, 'go')
  await chat.until(() => chat.cards().some((card) => card.files))
  expect(await post('stage')).toEqual(refused(409, 'in review'))
})

test('a draft’s turn asks before any change, even under auto or retried, and the next does not', async () => {
  const env = { POSTERN_TRUST: 'auto', POSTERN_CONFINE: 'none' }
  const { chat, sh, post, folder } = await repositoryChat({ a: 'a\n' }, env)
  expect(await post('draft')).toEqual(refused(409, 'Nothing is staged'))
  sh('echo changed >a; git add a')
  writeFiles(folder, { 'resume.js': 'await ask("touch x"); say("Here:\\n```\\nChange a\\n```")' })
  const draft = post('draft')
  await chat.answer(await chat.openCard(), 'deny')
  expect(await draft).toEqual({ status: 200, message: 'Change a' })
  expect((await promptsRun(chat))[0]).toContain('> +changed')
  await chat.send('/retry')
  await chat.answer(await chat.openCard(), 'deny')
  await chat.turnEnd(2)
  expect((await chat.ask('say(await ask("touch x"))')).text).toBe('yes')

  writeFiles(folder, { 'resume.js': 'throw new Error("No model")' })
  expect(await post('draft')).toEqual(refused(409, 'has not answered'))
})

test('a push makes a branch or moves it forward, and never touches a checked-out one', async () => {
  const handle = await repositoryChat({ a: 'a\n' })
  const { project, folder, post } = handle
  const first = tip(project)
  git(project, 'worktree', 'add', '-b', 'aside', join(scratch(), 'aside'))
  git(project, 'symbolic-ref', 'refs/heads/master', 'refs/heads/main')
  commitFiles(folder, { b: 'b\n' })
  for (const branch of ['main', 'aside'])
    expect(await post('push', { branch })).toEqual(refused(409, `${branch} is checked out`))
  expect(await post('push', { branch: 'master' })).toEqual(refused(409, 'another name'))
  expect(await post('push', { branch: '+work' })).toEqual(OK)
  expect(await post('push', { branch: 'work' })).toEqual(OK)
  commitFiles(folder, { b: 'more\n' })
  expect(await post('push', { branch: 'work' })).toEqual(OK)
  const pushed = tip(folder)
  git(folder, 'commit', '--amend', '-m', 'Reworded')
  expect(await post('push', { branch: 'work' })).toEqual(refused(409, 'Pull it first'))
  expect([tip(project, 'work'), tip(project), git(project, 'status', '-s')]).toEqual([
    pushed,
    first,
    '',
  ])

  expect(await pull(handle, 'work')).toEqual({ ...OK, merged: true })
  expect(await pull(handle, 'work')).toEqual({ ...OK, merged: false })
  expect(await post('push', { branch: 'work' })).toEqual(OK)
  git(project, 'branch', '-m', 'work', 'work/on')
  const { branches, current } = await post('fetch')
  expect([branches.sort(), current]).toEqual([['+work', 'aside', 'main', 'work/on'], 'main'])
  git(project, 'fsck', '--strict')
})

test('a project with no commit keeps its branch, and a shallow one is pulled from', async () => {
  const empty = scratch()
  git(empty, 'init', '-b', 'main')
  const first = await handleOf(await chatOn(empty))
  commitFiles(first.folder, { a: 'a' })
  expect(await first.post('push', { branch: 'main' })).toEqual(refused(409, 'checked out'))
  expect(await first.post('push', { branch: 'work' })).toEqual(OK)

  const [deep, shallow] = [repository({ a: 'a' }), scratch()]
  commitFiles(deep, { a: 'b' })
  git(shallow, 'clone', '--depth=1', `file://${deep}`, '.')
  const second = await handleOf(await chatOn(shallow))
  commitFiles(shallow, { a: 'c' })
  commitFiles(second.folder, { b: 'b' })
  expect(await pull(second)).toEqual({ ...OK, merged: true })
  expect(await second.post('push', { branch: 'work' })).toEqual(OK)
  expect(tip(shallow, 'work')).toBe(tip(second.folder))
})

test('a direct chat commits in the project itself', async () => {
  const project = repository({ a: 'a' })
  const { post } = await handleOf(await (await chatOn(project)).goTo('/project 1 direct'))
  writeFiles(project, { a: 'b' })
  await post('stage')
  expect(await post('commit', { message: 'Here' })).toEqual(OK)
  expect(git(project, 'show', 'main:a')).toBe('b')
  expect(await post('fetch')).toEqual(refused(409, 'works directly'))
})

test('a project that is given by address is pulled from and pushed to', async () => {
  const [author, remote] = [repository({ a: 'a\n' }), scratch()]
  git(remote, 'clone', '--bare', author, '.')
  const handle = await handleOf(await chatOn(`file://${remote}`))
  commitFiles(author, { theirs: '1\n' })
  git(author, 'push', remote, 'main')
  commitFiles(handle.folder, { ours: '2\n' })
  expect(await handle.post('push', { branch: 'main' })).toEqual(refused(409, 'Pull it first'))
  expect(await pull(handle)).toEqual({ ...OK, merged: true })
  expect(await handle.post('push', { branch: 'main' })).toEqual(OK)
  expect(git(remote, 'ls-tree', '--name-only', 'main')).toBe('a\nours\ntheirs\n')
})

test('a pull or a switch writes over no uncommitted file, ignored or not', async () => {
  const handle = await repositoryChat({ a: 'a\n', '.gitignore': '.env\n' })
  const { project, folder, post, sh } = handle
  commitFiles(folder, { own: '' })
  commitFiles(project, { a: 'theirs\n', '.env': 'theirs', '.gitignore': '' })
  sh('printf mine >.env')
  expect(await pull(handle)).toEqual(refused(409, 'not committed: .env'))
  sh('git branch other project/main')
  expect(await post('switch', { branch: 'other' })).toEqual(refused(409, 'would be overwritten'))
  sh('mv .env kept; printf mine >a')
  expect(await pull(handle)).toEqual(refused(409, 'would be overwritten'))
  expect(sh('cat kept a')).toBe('minemine')
})

test('a file that was taken out of git, and kept, holds up only a pull that changes it', async () => {
  const handle = await repositoryChat({ '.env': 'mine' })
  handle.sh('git rm -q --cached .env')
  commitFiles(handle.folder, { '.gitignore': '.env\n' })
  commitFiles(handle.project, { a: '' })
  expect(await pull(handle)).toEqual({ ...OK, merged: true })
  commitFiles(handle.project, { '.env': 'theirs' })
  expect(await pull(handle)).toEqual(refused(409, 'not committed: .env'))
  expect(bytes(handle.folder, '.env')).toBe('mine')
})

test('hooks do not run, and a planted setting runs only confined', async (context) => {
  needConfinement('bubblewrap', context)
  const handle = await repositoryChat({ a: 'a\n' })
  const { project, gateway, sh, post, folder } = handle
  const hooks =
    'pre-commit post-commit post-merge post-checkout reference-transaction pre-push update pre-receive'
  for (const place of [folder, project])
    sh(
      `cd ${place}; mkdir -p .git/hooks; for h in ${hooks}; do printf '#!/bin/sh\\ntouch ${place}/.git/hooked' >.git/hooks/$h; chmod +x .git/hooks/$h; done`,
    )
  sh(
    `git config filter.x.clean 'ls ${gateway.state}/data >>.git/seen; cat'; echo '* filter=x' >.git/info/attributes; echo b >b`,
  )
  git(project, '-c', 'core.hooksPath=/dev/null', 'commit', '--allow-empty', '-m', 'On')
  expect(await post('stage')).toEqual(OK)
  expect(await post('commit', { message: 'B' })).toEqual(OK)
  expect(await pull(handle)).toMatchObject({ merged: true })
  expect(await post('push', { branch: 'work' })).toEqual(OK)
  expect(await post('switch', { branch: 'main' })).toEqual(OK)
  expect(bytes(folder, '.git/seen')).toBe('')
  expect([folder, project].filter((place) => existsSync(join(place, '.git/hooked')))).toEqual([])
})

test.for(['merge', 'diff3'])(
  'the resolver keeps bytes, line ends and modes (%s)',
  async (style) => {
    const text = (one, two, three) =>
      Buffer.from(
        `\xef\xbb\xbfcaf\xe9\r\n${one}\r\n${'x\r\ny\n'.repeat(4)}${two}\n${'z\n=======\n'.repeat(4)}${three}`,
        'latin1',
      )
    const handle = await repositoryChat({ a: text(1, 2, 3) })
    const { project, folder, sh, get, post, status } = handle
    sh(`chmod +x a; git config merge.conflictStyle ${style}`)
    commitFiles(folder, { a: text('o1\xff', 'o2', 'o3') })
    commitFiles(project, { a: text('t1', 't2', 't3\n') })
    await pull(handle)
    const { conflict } = await get('conflict', { file: 'a' })
    expect(conflict.hunks.map(({ theirs }) => theirs)).toEqual(['t1\n', 't2\n', 't3\n'])
    expect(await post('continue')).toEqual(refused(409, 'Resolve the conflicts'))
    expect(await resolve(handle, 'a', 'as-is')).toEqual(refused(409, 'still has conflict markers'))
    expect(await resolve(handle, 'a', ['ours'])).toMatchObject({ status: 400 })
    const take = ['both', 'theirs', 'ours']
    sh("sed -i '1s/caf/CAF/' a")
    expect(await post('resolve', { file: 'a', stamp: conflict.stamp, take })).toEqual(
      refused(409, 'has changed since'),
    )
    expect(await resolve(handle, 'a', take)).toEqual(OK)
    expect(bytes(folder, 'a')).toBe(
      text('o1\xff\r\nt1', 't2', 'o3').toString('latin1').replace('caf', 'CAF'),
    )
    expect(statSync(join(folder, 'a')).mode & 0o100).toBeTruthy()
    expect(await post('continue')).toEqual(OK)
    expect(await status()).toMatchObject({ operation: null, unstaged: { count: 0 } })
    expect(tip(folder, 'HEAD^2')).toBe(tip(project))
  },
)

test('deleted, binary, linked and ambiguous files are taken whole, or the merge aborted', async () => {
  const base = { gone: 'a\n', back: 'a\n', image: '\0a', title: 'a\n' }
  const handle = await repositoryChat(base)
  const { project, folder, get, post, sh, status } = handle
  rmSync(join(project, 'gone'))
  rmSync(join(folder, 'back'))
  symlinkSync('theirs', join(project, 'link'))
  symlinkSync(join(scratch({ secret: 'x' }), 'secret'), join(folder, 'link'))
  commitFiles(folder, { gone: 'ours\n', image: '\0ours', title: 'Heading\n=======\n' })
  commitFiles(project, { back: 'theirs\n', image: '\0theirs', title: 'b\n' })
  await pull(handle)
  expect(await post('switch', { branch: 'main' })).toEqual(refused(409, 'abort the merge'))
  expect(await post('abort')).toEqual(OK)
  expect(sh('git status -s')).toBe('')

  await pull(handle)
  await post('stage')
  const kinds = {
    gone: 'deleted',
    back: 'deleted',
    image: 'binary',
    link: 'binary',
    title: 'unclear',
  }
  for (const [file, whole] of Object.entries(kinds)) {
    expect((await get('conflict', { file })).conflict, file).toMatchObject({ whole, hunks: [] })
    expect(await resolve(handle, file, 'theirs')).toEqual(OK)
  }
  expect((await status()).unstaged.count).toBe(0)
  await post('continue')
  expect(tip(folder, 'HEAD^{tree}')).toBe(tip(project, 'HEAD^{tree}'))
})

test('a rebase that the agent left in conflict is carried to its end', async () => {
  const handle = await repositoryChat({ a: 'a\n' })
  const { project, folder, post, status } = handle
  commitFiles(folder, { a: 'mine\n' })
  commitFiles(project, { a: 'new\n' })
  await post('fetch')
  expect(() => git(folder, 'rebase', 'project/main')).toThrow()
  expect(await status()).toMatchObject({ operation: 'rebase', branch: null })
  await resolve(handle, 'a', ['both'])
  expect(await post('continue')).toEqual(OK)
  expect([bytes(folder, 'a'), tip(folder, 'HEAD^')]).toEqual(['new\nmine\n', tip(project)])
})

test('a cherry-pick goes on past a commit of which nothing was taken', async () => {
  const handle = await repositoryChat({ a: 'a\n', notes: '' })
  const { project, folder, post, sh } = handle
  commitFiles(folder, { a: 'mine\n' })
  commitFiles(project, { a: 'new\n' })
  commitFiles(project, { b: 'next\n' })
  await post('fetch')
  expect(() => git(folder, 'cherry-pick', '..project/main')).toThrow()
  sh('echo unstaged >notes')
  await resolve(handle, 'a', ['ours'])
  expect(await post('continue')).toEqual(OK)
  expect(sh('git show HEAD:a HEAD:b; cat notes')).toBe('mine\nnext\nunstaged\n')
})
