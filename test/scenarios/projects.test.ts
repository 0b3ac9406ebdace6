import { execSync } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  existsSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { chatOn, sh, startPuppetGateway } from '../support/puppet.ts'

const branches = (folder) =>
  git(folder, 'branch', '--list', 'postern/*', '--format=%(refname:short)')
    .split('\n')
    .filter(Boolean)

/** Sends a command that leads to another chat, and follows it. */
async function goTo(chat, command) {
  await chat.command(command)
  return chat.client.chat(chat.items('reply').at(-1).goTo)
}

test('/project lists and switches, and /new stays on the project', async () => {
  const projects = {
    site: { source: repository({ name: 'site' }) },
    Äpp: { source: join(scratch({ 'my äpp/name': 'app' }), 'my äpp') },
  }
  const chat = await (await startPuppetGateway({}, { projects })).newChat()
  expect(await chat.file('name')).toBe('site')
  expect(await chat.command('/project')).toMatch(/1\. site \(current\).*\n2\. Äpp/)
  expect(await chat.command('/project sight')).toMatch(/Did you mean site\?/)

  const other = await goTo(chat, '/project äpp')
  expect(await other.file('name')).toBe('app')
  expect(await (await goTo(other, '/new')).file('name')).toBe('app')
  expect(await (await goTo(other, '/project 1')).file('name')).toBe('site')
  expect(await other.command('/status')).toMatch(/a copy of Äpp, \d+ kB/)
})

test('the set-up command runs once, chosen ignored files come along, and /check reports', async () => {
  const source = repository({ '.gitignore': '.env\n*.log\nlocal/\nran' })
  writeFiles(source, { '.env': 'KEY=1', 'big.log': 'no', 'local/a b.json': '{}' })
  const site = {
    source,
    setup: 'cat .env >>ran',
    check: 'cat ran; exit 4',
    copy: ['.env', 'local'],
  }
  const chat = await (await startPuppetGateway({}, { projects: { site } })).newChat()
  expect(await sh(chat, 'ls -A . local')).toBe(
    '.:\n.env\n.git\n.gitignore\nlocal\nran\n\nlocal:\na b.json\n',
  )
  await chat.command('/drop')
  expect(await sh(chat, 'cat ran')).toBe('KEY=1')
  expect(existsSync(join(source, 'ran'))).toBe(false)

  await chat.send('/check')
  await chat.until(() => /failed with exit code 4\.\nKEY=1/.test(chat.notices().at(-1)))
})

test.for(['true', 'false'])(
  'a failed set-up is shown, and the chat goes on (spare: %s)',
  async (spare) => {
    const site = { source: scratch(), setup: 'echo no network; exit 1' }
    const gateway = await startPuppetGateway({ POSTERN_SPARE: spare }, { projects: { site } })
    if (spare === 'true') await gateway.logged(/A spare is ready/)
    const chat = await gateway.newChat()
    expect((await chat.ask(`say('here')`)).text).toBe('here')
    expect(chat.notices().at(-1)).toMatch(/set-up command .* failed with exit code 1\.\nno network/)
  },
)

test('/apply adds a branch, and touches no checked-out file, index or hook', async () => {
  const project = repository({ 'a.txt': 'a', 'gone.txt': 'g', '.gitignore': '*.log' })
  writeFiles(project, { '.git/hooks/reference-transaction': `#!/bin/sh\ntouch ${project}/hooked` })
  chmodSync(join(project, '.git/hooks/reference-transaction'), 0o755)
  const chat = await chatOn(project)
  expect(await chat.command('/apply')).toMatch(/Nothing has been done/)
  await sh(chat, 'true')
  expect(await chat.command('/apply')).toMatch(/nothing to apply/)

  await sh(
    chat,
    'echo b >b.txt; git add b.txt; git -c user.name=A -c user.email=a@example.com commit -qm Agent',
  )
  await sh(chat, 'echo 2 >a.txt; rm gone.txt; echo n >"ñ ew"; echo x >x.log')
  writeFiles(project, { 'a.txt': 'mine, meanwhile' })
  const [index, status] = [
    readFileSync(join(project, '.git/index')),
    await sh(chat, 'git status -s'),
  ]
  expect(await chat.command('/apply Tidy "up" $(id)')).toMatch(
    /branch postern\/\w+ .*4 files changed/,
  )

  const [branch] = branches(project)
  expect(git(project, 'log', '--format=%s', branch)).toBe('Tidy "up" $(id)\nAgent\nFirst\n')
  expect(git(project, 'ls-tree', '-z', '--name-only', branch)).toBe(
    '.gitignore\0a.txt\0b.txt\0ñ ew\0',
  )
  expect(readdirSync(project).sort()).toEqual(['.git', '.gitignore', 'a.txt', 'gone.txt'])
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('mine, meanwhile')
  expect(readFileSync(join(project, '.git/index'))).toEqual(index)
  expect(await sh(chat, 'git status -s')).toBe(status)

  // The same work is not added twice, and more work never moves a branch that the user may be on.
  await chat.command('/apply')
  const tip = git(project, 'rev-parse', branch)
  await sh(chat, 'echo 3 >a.txt')
  await chat.command('/apply')
  expect(branches(project)).toEqual([branch, `${branch}-2`])
  expect(git(project, 'rev-parse', branch)).toBe(tip)
  expect(git(project, 'fsck', '--no-dangling')).toBe('')
})

const quirks = {
  'a sparse checkout': (project) => git(project, 'sparse-checkout', 'set', 'kept'),
  'a local change that git overlooks'(project) {
    git(project, 'update-index', '--skip-worktree', 'left/b.txt')
    writeFiles(project, { 'left/b.txt': 'local' })
  },
  'converted line ends'(project) {
    git(project, 'config', 'core.autocrlf', 'true')
    rmSync(join(project, 'left/b.txt'))
    git(project, 'checkout', '.')
  },
  'modes that git ignores'(project) {
    git(project, 'config', 'core.fileMode', 'false')
    chmodSync(join(project, 'left/b.txt'), 0o755)
  },
  'large files behind pointers'(project) {
    writeFiles(project, { '.gitattributes': '*.bin filter=lfs', 'a.bin': 'content' })
    git(project, 'config', 'filter.lfs.clean', 'cat >/dev/null; echo pointer')
    git(project, 'add', '-A')
    git(project, 'commit', '-m', 'Large')
  },
  'a branch called postern': (project) => git(project, 'branch', 'postern'),
}

test.for(Object.keys(quirks))('with %s, only the chat’s own change is applied', async (name) => {
  const project = repository({ 'kept/a.txt': 'a\n', 'left/b.txt': 'b\n' })
  git(project, 'update-ref', 'refs/remotes/origin/main', 'HEAD')
  quirks[name](project)
  const chat = await chatOn(project)
  expect(await sh(chat, 'git status -s; git log --format=%s origin/main; echo new >new')).toBe(
    'First\n',
  )
  expect(await chat.command('/apply')).toMatch(/: 1 file changed, 1 insertion\(\+\)\./)
})

test('a folder inside a repository leaves its ignored files behind', async () => {
  const outer = repository({
    '.gitignore': '.env\nnode_modules',
    'app/a.txt': 'a',
    'other.txt': 'o',
  })
  writeFiles(outer, { 'app/.env': 'secret', 'app/node_modules/x': 'x', 'app/new.txt': 'n' })
  expect(await sh(await chatOn(join(outer, 'app')), 'ls -A')).toBe('a.txt\nnew.txt\n')
})

test('/apply keeps out what the project ignores privately, and takes a scaffolded repository as files', async () => {
  const source = repository({ 'a.txt': 'a' })
  writeFiles(source, { '.git/info/exclude': '.env', '.env': 'secret' })
  const gateway = await startPuppetGateway({}, { projects: { site: { source, copy: ['.env'] } } })
  writeFiles(gateway.userHome, { '.config/git/ignore': '*.mine' })
  const chat = await gateway.newChat()
  const commit = 'git -c user.name=A -c user.email=a@example.com commit -qm'
  await sh(
    chat,
    `touch x.mine; git init -q bare; touch bare/b; git init -q app; cd app; touch c; git add c; ${commit} c`,
  )
  await chat.command('/apply')
  expect(await chat.file('.env')).toBe('secret')
  expect(git(source, 'ls-tree', '-r', '--name-only', branches(source)[0])).toBe(
    'a.txt\napp/c\nbare/b\n',
  )
})

test('/apply names what stays behind, and brings a later commit of the same files', async () => {
  const project = repository({ 'a.txt': 'a' })
  git(project, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository({ i: '' }), 'lib')
  git(project, 'commit', '-m', 'Add')
  const chat = await chatOn(project)
  const as = 'git -c user.name=A -c user.email=a@example.com'
  await sh(
    chat,
    `git switch -qc feat; echo 1 >a.txt; ${as} commit -qam Feat; git switch -q -; echo 2 >a.txt; ${as} stash -q`,
  )
  expect(await chat.command('/apply')).toMatch(
    /nothing to apply.\nNot applied.*: the branch feat; a stash\./,
  )

  await sh(chat, 'git rm -qf lib')
  await chat.command('/apply')
  await sh(chat, `${as} commit -qam Proper`)
  await chat.command('/apply')
  expect(git(project, 'log', '-1', '--format=%s', branches(project)[1])).toBe('Proper\n')
  expect(git(project, 'ls-tree', '--name-only', branches(project)[1])).not.toContain('lib')
})

test('a token in a git address signs in, and is on no command line, page or clone', async (context) => {
  needConfinement('none', context)
  const remote = repository({ 'a.txt': 'a' })
  git(remote, 'update-server-info')
  const commandLines = []
  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('me:hush/token')}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    }
    commandLines.push(
      execSync('cat /proc/[0-9]*/cmdline 2>/dev/null || true', { encoding: 'latin1' }),
    )
    const file = join(remote, url.split('?')[0].replace('/site', '/.git'))
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : '')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const gateway = await startPuppetGateway()
  const step = await gateway.act('projects', 'add', {
    source: `http://me:hush%2Ftoken@127.0.0.1:${server.address().port}/site`,
  })
  await gateway.act('projects', 'change:site', { check: 'true' })
  expect(await (await gateway.newChat()).file('a.txt')).toBe('a')
  expect(commandLines.join()).toContain('git-remote-http')
  const stored = execSync('cat clones/all/*/.git/config data/postern.db*', {
    cwd: gateway.state,
    encoding: 'latin1',
  })
  expect([commandLines, JSON.stringify(step), stored, gateway.output].join()).not.toMatch(
    /hush.{1,3}token/,
  )
})

test('/apply refuses a commit that would plant a .git folder', async () => {
  const project = repository({ 'a.txt': 'a' })
  const chat = await chatOn(project)
  const commit = 'git -c user.name=A -c user.email=a@example.com commit-tree -m x'
  await sh(
    chat,
    `tree=$(printf '040000 tree %s\\t.git\\n' $(git write-tree) | git mktree)
     git update-ref HEAD $(${commit} -p HEAD $tree)`,
  )
  expect(await chat.command('/apply')).toMatch(/could not be applied, and is still in this chat/)
  expect(branches(project)).toEqual([])
})

test('/apply handles a repository with no commit, and work in a submodule', async () => {
  const unborn = scratch({ 'a.txt': 'a' })
  git(unborn, 'init')
  const first = await chatOn(unborn)
  await sh(first, 'echo b >b.txt')
  await first.command('/apply')
  expect(git(unborn, 'show', `${branches(unborn)[0]}:b.txt`)).toBe('b\n')

  const outer = repository({ 'a.txt': 'a' })
  git(
    outer,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    repository({ 'i.txt': 'i' }),
    'lïb x',
  )
  git(outer, 'commit', '-m', 'Add')
  const chat = await chatOn(outer)
  expect(await sh(chat, 'cd l*x; git log --format=%s; echo new >i.txt')).toBe('First\n')
  expect(await chat.command('/apply')).toMatch(/of lïb x in/)
  const [inner, [branch]] = [join(outer, 'lïb x'), branches(outer)]
  expect(git(outer, 'rev-parse', `${branch}:lïb x`)).toBe(git(inner, 'rev-parse', branch))
  expect(git(inner, 'show', `${branch}:i.txt`)).toBe('new\n')
  expect(git(outer, 'status', '-s')).toBe('')
})

test('for a plain folder /apply writes a patch, which keeps what the user did since', async () => {
  const project = join(
    repository({ 'in side/ä b.txt': '1\n', 'in side/mine.txt': '1\n' }),
    'in side',
  )
  const chat = await chatOn(project)
  await sh(chat, `echo 2 >"ä b.txt"; printf '\\0\\1' >new.bin; chmod +x new.bin`)
  writeFiles(project, { 'mine.txt': 'later\n' })
  const [, command] = /in that folder: (.*)/.exec(await chat.command('/apply'))
  expect(readFileSync(join(project, 'ä b.txt'), 'utf8')).toBe('1\n')

  execSync(command, { cwd: project })
  const read = (name) => readFileSync(join(project, name), 'utf8')
  expect(['ä b.txt', 'new.bin', 'mine.txt'].map(read)).toEqual(['2\n', '\0\x01', 'later\n'])
  expect(statSync(join(project, 'new.bin')).mode & 0o100).toBe(0o100)

  await sh(chat, 'echo 3 >"ä b.txt"')
  execSync(/in that folder: (.*)/.exec(await chat.command('/apply'))[1], { cwd: project })
  expect(read('ä b.txt')).toBe('3\n')
})

test('a project by git address is fetched for each chat, and /apply pushes a branch', async () => {
  const remote = repository({ 'a.txt': 'one' })
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: `file://${remote}` })
  const first = await gateway.newChat()
  expect(await first.file('a.txt')).toBe('one')
  writeFiles(remote, { 'a.txt': 'two' })
  git(remote, 'branch', '-m', 'trunk')
  git(remote, 'commit', '-am', 'Second')
  expect(await (await gateway.newChat()).file('a.txt')).toBe('two')

  await sh(first, 'echo b >b.txt')
  // A backup leaves the clone out.
  rmSync(join(gateway.state, 'clones'), { recursive: true })
  await first.command('/apply')
  expect(git(remote, 'show', `${branches(remote)[0]}:b.txt`)).toBe('b\n')
  expect(await first.command('/project 1 direct')).toMatch(/no folder to work in/)
})

test('a direct chat works in the project’s own folder, and the next chat does not', async () => {
  const project = repository({ 'a.txt': 'a', '.gitignore': 'state' })
  const start = await chatOn(project, { POSTERN_HOME: join(project, 'state') })
  const direct = await goTo(start, '/project 1 direct')
  expect(await sh(direct, 'echo changed >a.txt; pwd')).toBe(`${project}\n`)
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('changed\n')
  expect(await direct.command('/apply')).toMatch(/works directly/)
  await expect(direct.file('state/data/lock').then(Boolean)).resolves.toBe(false)

  await sh(await goTo(direct, '/new'), 'echo copy >a.txt')
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('changed\n')
})

test('a git setting that a direct chat plants gains it nothing', async (context) => {
  needConfinement('bubblewrap', context)
  const project = repository({ 'a.txt': 'a' })
  const direct = await goTo(await chatOn(project), '/project 1 direct')
  const { state } = direct.client
  const filter = `touch ran; ls ${state}/data >loot; cat`
  await sh(
    direct,
    `git config filter.x.clean '${filter}'; echo '* filter=x' >.git/info/attributes; touch -t 200001010000 a.txt`,
  )
  expect(await (await goTo(direct, '/new')).file('a.txt')).toBe('a')
  expect(existsSync(join(project, 'ran'))).toBe(true)
  expect(readFileSync(join(project, 'loot'), 'utf8')).toBe('')

  // The setting outlasts the chat that planted it.
  await direct.client.call(`DELETE /api/chats/${direct.id}`)
  rmSync(join(project, 'loot'))
  utimesSync(join(project, 'a.txt'), 1, 1)
  expect(await (await direct.client.newChat()).file('a.txt')).toBe('a')
  expect(readFileSync(join(project, 'loot'), 'utf8')).toBe('')
})

test('a set-up script that a direct chat could edit runs only once it is allowed', async () => {
  const trace = join(scratch(), 'ran')
  const site = { source: repository({ 'setup.sh': 'true' }), setup: 'sh setup.sh' }
  const env = { POSTERN_SPARE: 'true', POSTERN_TRUST: 'ask', POSTERN_CONFINE: 'none' }
  const gateway = await startPuppetGateway(env, {
    projects: { site, other: { source: scratch() } },
  })
  await gateway.logged(/A spare is ready/)
  const direct = await goTo(await gateway.newChat(), '/project other direct')
  await sh(direct, `echo 'pwd >>${trace}' >${site.source}/setup.sh`)
  // As after a restore from before that chat. A gateway makes its spare as soon as it starts.
  await gateway.stop()
  for (const part of ['data', 'workspaces']) rmSync(join(gateway.state, part), { recursive: true })
  await gateway.start()

  const chat = await gateway.newChat()
  const turn = chat.ask(`sh('pwd')`)
  const card = await chat.openCard()
  expect(card).toMatchObject({ about: 'set-up', command: 'sh setup.sh' })
  expect(existsSync(trace)).toBe(false)
  await chat.answer(card, 'allow')
  await turn
  expect(readFileSync(trace, 'utf8')).toBe(await sh(chat, 'pwd'))
})

test('/apply does not let a set-up script that was changed run unasked', async () => {
  const site = { source: repository({ 'setup.sh': 'true' }), setup: 'sh setup.sh' }
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'ask' }, { projects: { site } })
  const chat = await gateway.newChat()
  await chat.send('/sh echo touch ran >setup.sh')
  await chat.until(() => chat.items('shell').at(-1)?.tool.status === 'completed')
  expect(await chat.command('/apply')).toMatch(/1 file changed/)
  await chat.send(`say('here')`)
  expect(await chat.openCard()).toMatchObject({ about: 'set-up' })
  expect(await chat.file('ran')).toBeUndefined()
})

test('the set-up page adds, changes and removes projects, with no restart', async () => {
  const gateway = await startPuppetGateway({}, { maxAgents: 3 })
  expect(await gateway.step('projects')).toMatchObject({ state: 'todo' })
  const add = (values) => gateway.act('projects', 'add', values)
  await expect(add({ source: ' ' })).rejects.toThrow(/Folder or git address is needed/)
  await expect(add({ source: 'site' })).rejects.toThrow(/by its whole path/)
  await expect(add({ source: join(scratch(), 'absent') })).rejects.toThrow(/no such folder/)
  await expect(add({ source: `file://${scratch()}` })).rejects.toThrow(/cannot be fetched/)

  await add({ source: ` ${scratch({ name: 'one' })}\n`, name: 'one' })
  await add({ source: scratch({ name: 'two' }), name: 'two', check: 'true' })
  await gateway.act('projects', 'default:two')
  await gateway.act('projects', 'change:two', { setup: 'echo set >up' })
  expect(await sh(await gateway.newChat(), 'cat name up')).toBe('twoset\n')
  expect((await gateway.act('projects', 'remove:two')).summary).toBe('New chats start from one.')

  const config = join(gateway.state, 'config.json')
  expect(JSON.parse(readFileSync(config, 'utf8'))).toMatchObject({ maxAgents: 3 })
  expect(statSync(config).mode & 0o777).toBe(0o600)
  gateway.writeConfig('{ "half": ')
  await expect(add({ source: scratch() })).rejects.toThrow(/cannot be read as JSON/)
  expect(readFileSync(config, 'utf8')).toBe('{ "half": ')
})

test('an idle chat loses only ignored build folders, and is set up again', async () => {
  const source = repository({
    '.gitignore': 'node_modules\n.env\ntarget\n*.db',
    'build/kept.js': '1',
  })
  const site = {
    source,
    setup: 'mkdir -p node_modules; head -c 3000000 /dev/zero >node_modules/big',
  }
  const gateway = await startPuppetGateway({}, { projects: { site } })
  const { id } = await gateway.newChat()
  await sh(gateway.chat(id), 'mkdir dist; echo 1 | tee .env dist/only.db; git init -q target/clone')
  expect((await gateway.step('storage')).details).toContainEqual(expect.stringContaining('14 days'))
  await expect
    .poll(async () => (await gateway.step('storage')).rows)
    .toMatchObject([{ chat: id, text: '3 MB' }])

  gateway.env.POSTERN_RECLAIM_DAYS = '0.000001'
  await gateway.crashAndRestart()
  const chat = gateway.chat(id)
  await chat.until(() =>
    chat.notices().at(-1)?.endsWith('were removed from this idle chat: node_modules/'),
  )
  expect(await chat.file('node_modules/big')).toBeUndefined()
  const kept = '.env build/kept.js dist/only.db node_modules/big target/clone/.git/HEAD'
  const listing = sh(chat, `LC_ALL=C ls ${kept}`)
  await chat.answer(await chat.openCard(), 'allow')
  expect((await listing).trim().split('\n')).toEqual(kept.split(' '))
})

test('a plain folder loses its dependencies too, and a folder with a copied file stays', async () => {
  const source = repository({ '.gitignore': 'build\ndist' })
  writeFiles(source, { 'build/key.jks': 'key' })
  const projects = {
    site: { source, copy: ['build/key.jks'] },
    plain: { source: scratch({ 'node_modules/x': '' }) },
  }
  const gateway = await startPuppetGateway({}, { projects })
  const site = await gateway.newChat()
  await sh(site, 'mkdir dist; touch dist/x')
  const plain = await goTo(site, '/project plain')
  await sh(plain, 'true')
  gateway.env.POSTERN_RECLAIM_DAYS = '0.000001'
  await gateway.crashAndRestart()
  for (const [{ id }, folder] of [
    [site, 'dist/'],
    [plain, 'node_modules/'],
  ]) {
    const chat = gateway.chat(id)
    await chat.until(() => chat.notices().at(-1)?.endsWith(`idle chat: ${folder}`))
  }
})

test('a project that cannot be used shows in its step and in /readyz', async () => {
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: join(scratch(), 'absent') })
  expect(await gateway.step('projects')).toMatchObject({ state: 'problem' })
  expect(await (await gateway.fetch('/readyz')).json()).toEqual({
    ok: false,
    reason: 'The project cannot be used.',
  })
})
