import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { sh, startPuppetGateway, workspaceFolders, workspaceProcesses } from '../support/puppet.ts'
import { expectJobControl, openTerminal, viewTerminal } from '../support/terminal.ts'

const SIZE = { cols: 80, rows: 24 }

async function start(env) {
  const gateway = await startPuppetGateway(env)
  const chat = await gateway.newChat()
  return { gateway, chat, view: await openTerminal(gateway, chat.id) }
}

test.for(['none', 'bubblewrap'])(
  'under %s a shell has job control, outlives the agent and ends with its chat',
  async (mode, context) => {
    needConfinement(mode, context)
    const { gateway, chat, view } = await start({ POSTERN_CONFINE: mode })
    const sleeps = () => workspaceProcesses(gateway).filter((line) => /^sleep 70\d/.test(line))
    await expectJobControl(view)
    await view.run(
      'clear; sleep 701 & (sleep 702 &); echo mine >a.txt; echo "[$POSTERN_TOKEN]"',
      /\[\]/,
    )
    expect(await sh(chat, 'cat a.txt')).toBe('mine\n')
    await chat.command('/drop')
    await view.run('echo alive-$((1+1))', /alive-2/)
    expect(sleeps()).toHaveLength(2)

    await view.run('setsid sleep 703; echo left-$((1+1))', /left-2/)
    expect(await gateway.call(`DELETE /api/chats/${chat.id}`)).toMatchObject({ status: 409 })
    await gateway.call(`DELETE /api/chats/${chat.id}?force=true`)
    await view.closed
    expect(workspaceProcesses(gateway, { withKeepers: true })).toEqual([])
    expect(workspaceFolders(gateway)).toEqual([])
  },
)

test('closing a terminal ends its jobs and not the agent’s, and all is audited', async (context) => {
  needConfinement('none', context)
  const { gateway, chat, view } = await start({ POSTERN_CONFINE: 'none' })
  const running = () => workspaceProcesses(gateway).join('\n')
  await chat.ask("daemon('the-agents')")
  await view.run('(nohup sleep 704 &); echo left-$((1+1))', /left-2/)
  await expect.poll(running).toMatch('sleep 704')
  await gateway.call(`DELETE ${view.path}`)
  await expect.poll(running).not.toMatch('sleep 704')
  expect(running()).toMatch('the-agents')
  expect((await gateway.cli('audit')).stdout).toMatch(/terminal\.opened[^]*terminal\.closed/)
})

test('what a terminal’s job writes after /apply is not deleted without asking', async () => {
  const { gateway, chat, view } = await start({ POSTERN_PROJECT: repository({ 'a.txt': '' }) })
  const isUnapplied = async () => (await gateway.json(`/api/chats/${chat.id}`)).unapplied
  await view.run('echo early >a.txt; echo go-$((1+1)); read; echo late >a.txt; exit', /go-2/)
  await chat.command('/apply')
  expect(await isUnapplied()).toBe(true)
  view.type('\r')
  await view.closed
  expect(await gateway.call(`DELETE /api/chats/${chat.id}`)).toMatchObject({ status: 409 })
  await chat.command('/apply')
  expect(await isUnapplied()).toBe(false)
})

test('a chat is not tidied away under an open terminal', async () => {
  const hourly = 'const t=setTimeout;globalThis.setTimeout=(f,ms,...a)=>t(f,ms===36e5?50:ms,...a)'
  const { gateway, chat, view } = await start({
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hourly)}`,
    POSTERN_PROJECT: repository({ '.gitignore': 'node_modules' }),
    POSTERN_RECLAIM_DAYS: '0.000000001',
    POSTERN_LOG_LEVEL: 'debug',
  })
  await view.run('mkdir node_modules; echo kept >node_modules/a; echo made-$((1+1))', /made-2/)
  await gateway.logged(/(Tidied up[^]*){3}/, gateway.output.length)
  expect(await chat.file('node_modules/a')).toBe('kept\n')
  await gateway.call(`DELETE ${view.path}`)
  await chat.until(() => chat.notices().at(-1)?.endsWith('idle chat: node_modules/'))
})

test('a shell ends when it is left, and when the gateway is killed', async (context) => {
  needConfinement('none', context)
  const { gateway, chat, view } = await start({ POSTERN_CONFINE: 'none' })
  view.type('exit\r')
  await view.closed
  await expect
    .poll(() => gateway.json(`/api/chats/${chat.id}/terminals`))
    .toEqual({ terminals: [] })
  await openTerminal(gateway, chat.id)
  await gateway.stop('SIGKILL')
  await expect.poll(() => workspaceProcesses(gateway)).toEqual([])
})

test('devices share a screen and its modes, and a program’s question is answered once', async () => {
  const { gateway, view } = await start()
  const scene = String.raw`\e[?1049h\e[?25l\e[?1006h\e[2;5r\e[1;1Htop-$((1+1))\e[3;7H`
  await view.run(
    `printf "${scene}"; read -rsdR -p $'\\e[6n' at; printf "at-\${at#??}"; read`,
    /at-3;7/,
  )
  const other = await viewTerminal(gateway, view.path)
  await other.sees(/top-2/)
  expect(other.terminal.buffer.active.type).toBe('alternate')
  for (const code of ['\x1b[?25l', '\x1b[?1006h']) expect(other.received).toContain(code)
  other.type('\r')
  await other.run('seq 20', /^20\n.*[$#] $/m)
  await view.sees(/^20\n.*[$#] $/m)
  expect(other.text).toBe(view.text)
  expect(other.text).toMatch(/^top-2/)
})

test('a stalled device is sent little of a flood, and then the screen as it has become', async () => {
  const { gateway, view } = await start()
  const stalled = await viewTerminal(gateway, view.path)
  stalled.confirms = false
  view.type('yes\r')
  await expect.poll(() => view.received.length).toBeGreaterThan(300_000)
  view.type('\x03')
  await view.run('echo over-$((1+1))', /over-2/)
  expect(stalled.received.length).toBeLessThan(80_000)
  stalled.send({ type: 'drawn', chars: stalled.received.length })
  await stalled.sees(/over-2/)
})

test('a long paste arrives whole', async () => {
  const { view } = await start()
  await view.run('stty -echo; echo go-$((1+1)); wc -c', /go-2/)
  view.type(`${'é'.repeat(49)}.\n`.repeat(3000) + '\x04')
  await view.sees(/300000/)
})

test('terminals are limited in number, and bad input is refused', async () => {
  const gateway = await startGateway()
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  const list = `/api/chats/${chat.id}/terminals`
  for (const size of [{}, { cols: 0, rows: 24 }, { cols: 80, rows: 1e6 }])
    expect(await gateway.call(`POST ${list}`, size)).toMatchObject({ status: 400 })
  expect(await gateway.call('POST /api/chats/none/terminals', SIZE)).toMatchObject({ status: 404 })

  const answers = await Promise.all(
    Array.from({ length: 8 }, () => gateway.call(`POST ${list}`, SIZE)),
  )
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(2)
  const { terminals } = await gateway.json(list)
  expect(terminals.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6])
  const elsewhere = `DELETE /api/chats/${other.id}/terminals/${terminals[0].id}`
  expect(await gateway.call(elsewhere)).toMatchObject({ status: 404 })

  const view = await viewTerminal(gateway, `${list}/${terminals[0].id}`)
  view.socket.send('{')
  expect(await view.closed).toBe(1008)
})
