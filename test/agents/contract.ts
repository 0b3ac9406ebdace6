// What every agent must do behind the gateway. Each is the real program, with a stand-in for its model.
import { spawnSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startModel } from '../stand-ins/models/server.js'
import { scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'

const KEYS = {
  claude: 'ANTHROPIC_API_KEY',
  codex: 'OPENAI_API_KEY',
  deepseek: 'DEEPSEEK_API_KEY',
  gemini: 'GEMINI_API_KEY',
  opencode: 'OPENCODE_API_KEY',
}
const keyOf = (name) => `${name}-stand-in-key`

/** The prompt at which the stand-in calls a tool. */
export const call = (tool, args) => `call ${tool} ${JSON.stringify(args)}`

/** The agent's model, and a gateway's variables, which hold every vendor's key. */
export async function withModel({ name, api, env }) {
  const model = await startModel(api, keyOf(name))
  onTestFinished(model.close)
  const keys = Object.fromEntries(Object.entries(KEYS).map(([each, key]) => [key, keyOf(each)]))
  const offline = { HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' }
  return { model, env: { POSTERN_AGENT: name, ...keys, ...offline, ...env(model.url) } }
}

export async function chatWith(agent, files = {}, more = {}) {
  const { model, env } = await withModel(agent)
  const project = scratch({ 'src/a.ts': 'one\n', 'secrets.yaml': 'hidden: plum\n', ...files })
  const gateway = await startGateway({ env: { ...env, POSTERN_PROJECT: project, ...more } })
  return { model, gateway, chat: await gateway.newChat() }
}

/** Has even reads raise a card. */
export function askAboutAll(gateway) {
  const rule = '@id("all-ask") @ask forbid (principal, action, resource);'
  writeFiles(gateway.state, { 'policy.cedar': rule })
}

/** Denies the card that a prompt raises, and returns it. */
export async function denied(chat, prompt) {
  const turn = chat.ask(prompt)
  const card = await chat.openCard()
  await chat.answer(card, 'deny')
  await turn
  return card
}

/**
 * `allowing` are a project's files that allow every command, and `starting` are those that would
 * make a file called `planted` when the agent starts. Both are tried in the home too, along
 * with `inHome`. One that `climbs` out of a project that is no repository says so. `modes`
 * are those that may be offered.
 */
export function agentContract(agent) {
  test('it runs a command or writes a file once that is allowed, and not otherwise', async () => {
    const { chat } = await chatWith(agent)
    const command = `echo "it's $((6 * 7))" | tee allowed.txt`
    const turn = chat.ask(`run ${command}`)
    const card = await chat.openCard()
    expect(card).toMatchObject({ command, act: { capability: 'shell', command } })
    expect(await chat.file('allowed.txt')).toBeUndefined()
    await chat.answer(card, 'allow')
    expect((await turn).text).toContain('It is done.')
    expect(await chat.file('allowed.txt')).toBe("it's 42\n")
    expect(chat.items('tool').at(-1).tool.output).toContain("it's 42")

    for (const prompt of ['run touch denied.txt', 'run > denied.txt', 'write denied.txt no']) {
      await denied(chat, prompt)
      expect(await chat.file('denied.txt')).toBeUndefined()
    }

    // Policy counts on each command starting in the workspace.
    await chat.askAndAllow('run cd src && touch inner.txt')
    await chat.askAndAllow('run touch outer.txt')
    expect(await chat.file('outer.txt')).toBe('')

    await chat.askAndAllow('write src/b.ts two')
    expect(chat.cards().at(-1)).toMatchObject({
      act: { capability: 'write', paths: ['src/b.ts'] },
      diffs: [{ path: 'src/b.ts', patch: expect.stringContaining('+two') }],
    })
    expect(await chat.file('src/b.ts')).toMatch(/^two/)

    await chat.askAndAllow(call(agent.widgetTool, { title: 'Plot', html: '<p>A plot</p>' }))
    expect(chat.cards().at(-1).act).toEqual({
      capability: 'mcp',
      server: 'postern',
      tool: 'show_widget',
    })
    expect(chat.items('widget')).toHaveLength(1)
    expect(chat.notices()).toEqual([])
  })

  test('it reads with no card, but not a secret, and is offered only modes that ask', async () => {
    const { chat, model } = await chatWith(
      agent,
      { 'notes.txt': 'a quince\n' },
      { POSTERN_TRUST: 'edits' },
    )
    await chat.ask('read notes.txt')
    expect(model.saw('a quince')).toBe(true)
    expect(chat.cards()).toEqual([])

    expect((await denied(chat, 'read secrets.yaml')).reason).toMatch(/secrets/)
    await chat.ask('look at @secrets.yaml')
    expect(model.saw('plum')).toBe(false)

    const offered = [...(await chat.command('/mode')).matchAll(/^\d+\. (\S+)/gm)]
    expect(offered.map(([, mode]) => mode)).toEqual(agent.modes)
  })

  test('its words come as they are said, /stop ends the turn, and it still asks after a restart', async () => {
    const { chat: before, gateway } = await chatWith(agent)
    await before.ask('remember the pear')
    await before.send('stall')
    await before.until(() => before.text(2).includes('Let me think.'))
    expect(before.items('turn_end')).toHaveLength(1)
    await before.send('/stop')
    expect((await before.turnEnd(2)).outcome).toBe('stopped')

    await gateway.crashAndRestart()
    const chat = gateway.chat(before.id)
    expect((await chat.ask('and?')).text).toMatch(/Earlier you said: remember the pear/)
    expect(chat.notices().join()).not.toContain('could not be loaded')
    expect((await denied(chat, 'run touch late.txt')).command).toBe('touch late.txt')
    expect(await chat.file('late.txt')).toBeUndefined()
  })

  test('a project’s own rules, even once they are approved, skip no card', async () => {
    const { chat } = await chatWith(agent, agent.allowing)
    await chat.send('run touch allowed.txt')
    if (!agent.ignoresProject) await chat.answer(await chat.openCard('config'), 'allow')
    const card = await chat.openCard()
    expect(card.command).toBe('touch allowed.txt')
    await chat.answer(card, 'deny')
    await chat.turnEnd(1)
    expect(await chat.file('allowed.txt')).toBeUndefined()
    for (const [path, text] of Object.entries(agent.allowing))
      expect(await chat.file(path)).toBe(text)
  })

  test('a project starts no program that an owner has refused', async () => {
    const { chat } = await chatWith(agent, agent.starting, { POSTERN_TRUST: 'edits' })
    const turn = chat.ask('read src/a.ts')
    if (!agent.ignoresProject) await chat.answer(await chat.openCard('config'), 'deny')
    await turn
    expect(await chat.file('planted')).toBeUndefined()
  })

  test('unconfined, it ignores its settings in the user’s home, has only its own key and calls nobody else', async () => {
    const HOME = scratch({ ...agent.allowing, ...agent.starting, ...agent.inHome })
    const inHome = () =>
      readdirSync(HOME, { recursive: true })
        .filter((path) => !path.startsWith('.postern'))
        .map((path) => [path, statSync(join(HOME, path)).mtimeMs])
    const before = inHome()
    const project = agent.climbs && { POSTERN_PROJECT: repository({ 'a.txt': 'a' }) }
    const env = { HOME, POSTERN_CONFINE: 'none', ...project }
    const { chat, gateway, model } = await chatWith(agent, {}, env)
    await denied(chat, 'run touch allowed.txt')
    expect(await chat.file('planted')).toBeUndefined()
    expect(await chat.command('/status')).not.toContain(`of ${HOME}`)

    // Backwards, so that this leaves no key in a file itself.
    await chat.askAndAllow(`run cat /proc/$PPID/environ | tr '\\0' '\\n' | rev > variables`)
    const variables = [...(await chat.file('variables'))].reverse().join('')
    expect(variables.match(/\w+-stand-in-key/g)).toEqual([keyOf(agent.name)])

    await gateway.stop()
    const search = spawnSync('grep', ['-rl', 'stand-in-key', HOME], { encoding: 'utf8' })
    expect(search).toMatchObject({ stdout: '', status: 1 })
    expect(inHome()).toEqual(before)
    expect(model.elsewhere).toEqual([])
  })
}
