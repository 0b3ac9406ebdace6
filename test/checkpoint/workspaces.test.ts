import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { stateOf, workspaceOf } from './support.ts'

async function expectUndone(ws, script) {
  const began = ws.files()
  const turn = await ws.turn(script)
  expect(ws.files()).not.toEqual(began)
  expect((await ws.revert(turn)).kept).toEqual([])
  expect(ws.files()).toEqual(began)
}

test('the repository is left alone, and nothing that is planted for git is obeyed', async () => {
  const ws = await workspaceOf(repository({ 'crlf.txt': 'a\r\n$Id: x $\r\n' }))
  await ws.sh(`plant="touch $HOME/obeyed"
    echo '* text eol=lf ident filter=x diff=x merge=x' >.gitattributes
    for where in --local --global; do
      for key in filter.x.clean filter.x.smudge diff.x.textconv diff.external core.fsmonitor; do
        git config $where $key "$plant"
      done
    done`)
  const repositoryWas = stateOf(join(ws.folder, '.git'))
  await expectUndone(ws, 'echo b >crlf.txt')
  expect((await ws.diffs(await ws.turn('echo c >crlf.txt'))).diffs[0].patch).toContain('-a\r\n')
  expect(await ws.sh('ls "$HOME"')).toBe('')
  expect(stateOf(join(ws.folder, '.git'))).toEqual(repositoryWas)
})

test('a planted bare repository runs nothing', async () => {
  const ws = await workspaceOf()
  await ws.sh(`mkdir -p bare/objects bare/refs; echo 'ref: refs/heads/main' >bare/HEAD
    printf '[core]\\nrepositoryformatversion=0\\nbare=false\\nworktree=.\\nfsmonitor=touch ran #' >bare/config`)
  const status = (env) => ws.sh(`cd bare; env ${env} git status`)
  const ownSettings = 'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=color.ui GIT_CONFIG_VALUE_0=never'
  for (const env of ['', ownSettings])
    await expect(status(env)).rejects.toThrow('safe.bareRepository')
  await expectUndone(ws, 'touch bare/new')
  expect(ws.files()).not.toHaveProperty(['bare/ran'])

  // The plant is real.
  await status('-u GIT_CONFIG_PARAMETERS')
  expect(ws.files()).toHaveProperty(['bare/ran'])
})

test('files in submodules and in other repositories within are covered', async () => {
  const project = repository({ a: 'a' })
  const library = repository({ lib: 'lib', '.gitignore': 'log' })
  git(project, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'module')
  const ws = await workspaceOf(project)
  await ws.sh('git init -q inner; echo 1 >inner/f')
  await expectUndone(ws, 'echo 2 >module/lib; touch module/new; rm inner/f')
  expect(await ws.changes(await ws.turn('touch module/log'))).toEqual([])
})

test('a repository that a turn has made loses its files to an undo, but not its commits', async () => {
  const ws = await workspaceOf()
  const turn = await ws.turn(`git init -q inner; cd inner; echo 1 >f; git add f
    git -c user.name=Test -c user.email=test@example.com commit -qm Work`)
  const undo = await ws.revert(turn)
  expect(Object.keys(ws.files())).toEqual(['inner'])
  await ws.redo(undo)
  expect(await ws.sh('cd inner; git status -s; git log --format=%s')).toBe('Work\n')
})

test('a plain folder is covered, without its packages', async () => {
  const ws = await workspaceOf(scratch({ a: 'a' }))
  await expectUndone(ws, 'rm a; touch b')
  expect(await ws.changes(await ws.turn('mkdir node_modules; touch node_modules/x'))).toEqual([])
})

test('a direct workspace is covered, but for a state folder within, and is not forked', async () => {
  const project = repository({ a: 'a' })
  const ws = await workspaceOf(project, { direct: true, home: join(project, 'state') })
  const turn = await ws.turn('echo b >a')
  expect(await ws.changes(turn)).toMatchObject([{ path: 'a' }])
  expect((await ws.revert(turn)).after).toBe(turn.from)
  expect(git(project, 'status', '--short')).toBe('?? state/\n')
  await expect(ws.fork()).rejects.toThrow('cannot be forked')
  await expect(ws.setAside('a')).rejects.toThrow("project's own folder")
})

test('confined, closed files and folders come back, and checkpoints are out of reach', async (context) => {
  needConfinement('bubblewrap', context)
  const ws = await workspaceOf(repository({ 'd/e/f': 'f', 'r/o': 'o' }), { confined: true })
  await ws.sh('chmod 555 r')
  await expectUndone(ws, 'echo 2 >d/e/f; chmod 0 d/e/f d/e d; chmod u+w r; mv r/o r/p; chmod 500 r')
  await expect(ws.sh('ls ../checkpoints')).rejects.toThrow('No such file')
})

test.for(['a repository', 'a plain folder'])('a fork of %s goes its own way', async (kind) => {
  const files = { a: 'a\n', '.gitignore': '.env\n' }
  const project = kind === 'a repository' ? repository(files) : scratch(files)
  const ws = await workspaceOf(project)
  const turn = await ws.turn('echo b >a; echo c >c; chmod 600 c; echo secret >.env')
  const ended = ws.files()
  const fork = await ws.fork()
  expect(fork.files()).toEqual(ended)
  expect(await fork.take()).toBe(turn.to)
  await fork.revert({ ...turn, only: ['a'] })
  expect(fork.read('a')).toBe('a\n')
  expect(ws.files()).toEqual(ended)
  expect(await fork.apply()).toMatch(new RegExp(`postern.${fork.id}.* 1 file changed`))
  expect(await ws.apply()).toMatch(new RegExp(`postern.${ws.id}.* 2 files changed`))
  if (kind === 'a repository')
    expect(await fork.sh('git branch --show-current')).toBe(`postern/${fork.id}\n`)
})

test.for(['a repository', 'a plain folder'])(
  'what is set aside in %s is not missed',
  async (kind) => {
    const files = { '.kiro/hooks/a b.json': '{}', '.kiro/steering.md': 's' }
    const ws = await workspaceOf(kind === 'a repository' ? repository(files) : scratch(files))
    const from = await ws.take()
    await ws.setAside('.kiro/hooks', '.kiro/absent')
    const span = { from, to: await ws.take() }
    expect(await ws.changes(span)).toEqual([])
    await ws.revert(span)
    expect(await ws.apply()).toContain('nothing to apply')
    if (kind === 'a repository') expect(await ws.sh('git reset -q --hard; git status -s')).toBe('')
    expect(readdirSync(join(ws.folder, '.kiro'))).toEqual(['steering.md'])
  },
)

test('setting aside follows no link, and no path out of the workspace', async () => {
  const elsewhere = scratch({ 'hooks/a': 'a' })
  const ws = await workspaceOf()
  await ws.sh(`ln -s ${elsewhere} .kiro`)
  await ws.setAside('.kiro/hooks')
  expect(ws.files()).toEqual({})
  expect(readdirSync(elsewhere)).toEqual(['hooks'])
  await expect(ws.setAside('../home')).rejects.toThrow('Only paths among')
})
