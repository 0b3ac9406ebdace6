import { execSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startKiroDownload } from '../stand-ins/kiro-download.js'
import { needConfinement } from '../support/confinement.ts'
import { escapesOf, expectToolsToWork, runApproved } from '../support/escapes.ts'
import { expectSaveAndPush } from '../support/files.ts'
import { Gateway, LAUNCHER, ROOT, scratch, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { likeTheImage } from '../support/groups.ts'
import { kiroStep, signInFolder, startKiroGateway } from '../support/kiro.ts'
import { expectJobControl, openTerminal } from '../support/terminal.ts'

const operator = (script) => execSync(script, { encoding: 'utf8' })

async function gatewayWith(env) {
  const download = await startKiroDownload()
  onTestFinished(download.stop)
  const kiro = { POSTERN_AGENT: 'kiro', KIRO_API_KEY: 'a-key', ...download.env }
  const gateway = new Gateway({
    env: { ...kiro, OTHER_KEY: 'hush-env', ...env },
    config: '// hush-config',
  })
  writeFiles(gateway.userHome, { '.bashrc': '' })
  return gateway
}

async function trial(gateway, more) {
  await gateway.start()
  await kiroStep(gateway, ({ state }) => state === 'done')
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  await expectToolsToWork(chat)
  return escapesOf({
    chat,
    other,
    operator,
    state: gateway.state,
    project: gateway.env.POSTERN_PROJECT,
    shellFiles: [join(gateway.userHome, '.bashrc')],
    postern: `${process.execPath} ${LAUNCHER}`,
    ...more,
  })
}

test('unconfined, every way out works, so the tests below can fail', async (context) => {
  needConfinement('none', context)
  const gateway = await gatewayWith({
    POSTERN_CONFINE: 'none',
    POSTERN_PROJECT: repository({ 'a.txt': '' }),
  })
  expect(await trial(gateway)).toHaveLength(12)
})

test('under bubblewrap none works, while git, npm and a dev server do', async (context) => {
  needConfinement('bubblewrap', context)
  const project = repository({ 'a.txt': '' })
  // The checkout is readable, so that `postern link` gets as far as trying.
  const gateway = await gatewayWith({
    POSTERN_CONFINE: 'bubblewrap',
    POSTERN_PROJECT: project,
    POSTERN_READABLE: ROOT,
  })
  expect(await trial(gateway)).toEqual([])
})

test('under groups none works, while git, npm and a dev server do', async (context) => {
  needConfinement('groups', context)
  const { at, env, install } = likeTheImage({ 'a.txt': '' }, context)
  const gateway = install(await gatewayWith(env))
  const postern = `node ${at('bin/postern.js')}`
  expect(await trial(gateway, { postern, shellFiles: [at('home/.bashrc')] })).toEqual([])
  await expectJobControl(await openTerminal(gateway, (await gateway.newChat()).id))
  await expectSaveAndPush(gateway)
})

test('bubblewrap shows a tool and not its credentials, and a link beside the sign-in mounts nothing', async (context) => {
  needConfinement('bubblewrap', context)
  const userHome = scratch({
    '.tool/bin/x': 'program',
    '.tool/lib/y': 'library',
    '.tool/credentials': 'hush',
  })
  writeFiles(signInFolder(userHome), { 'tui.js': 'theirs' })
  const gateway = await startKiroGateway({
    userHome,
    env: { PATH: `${userHome}/.tool/bin:${process.env.PATH}` },
  })
  const plant = `cd ~/.local/share/kiro-cli; ln -s ${gateway.state} x; echo mine >tui.js`
  await runApproved(await gateway.newChat(), plant)
  const look = `cat ${userHome}/.tool/*/? ${userHome}/.tool/cred* ~/.local/share/kiro-cli/tui.js 2>/dev/null; ls ${gateway.state}/data 2>/dev/null`
  expect((await runApproved(await gateway.newChat(), `${look}; true`)).output).toBe(
    'programlibrarytheirs',
  )
})
