import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { readReturn } from '../../plugins/kiro/mcp/relay.ts'
import { heardFrom } from '../../plugins/kiro/mcp/heard.ts'
import { answerSecret } from '../../plugins/kiro/mcp/secrets.ts'
import { Database } from '../../gateway/store/database.ts'
import { needConfinement } from '../support/confinement.ts'
import { addServers, consent, remote, serverIn, SERVERS, statusIn } from '../support/mcp.ts'
import { kiroChat } from './support.ts'

const SIGN_IN = `${SERVERS}/wiki/sign-in`

test('a sign-in is finished with a pasted address, and holds for every chat and after a restart', async (context) => {
  needConfinement('none', context)
  const [wiki, { gateway, chat }] = await Promise.all([remote(), kiroChat()])
  await addServers(gateway, { wiki: { url: wiki.url } })
  await statusIn(chat, /wiki: needs a sign-in/)
  const finish = (address) => gateway.call(`PUT ${SIGN_IN}`, { address })

  const declined = new URL(await consent((await gateway.json(SIGN_IN, {})).signIn.url))
  declined.search = `error=access_denied&state=${declined.searchParams.get('state')}`
  expect((await finish(declined.href)).error).toBe('The sign-in was refused: access_denied')
  await expect.poll(async () => (await gateway.json(SERVERS)).signIn.error).toBeTruthy()

  const { url } = (await gateway.json(SIGN_IN, {})).signIn
  expect((await chat.ask('say not held up')).text).toBe('not held up')
  expect((await finish(url)).error).toMatch(/has no code/)
  expect((await finish(declined.href)).error).toMatch(/another sign-in/)

  // Whatever port the paste names, only Kiro's is visited.
  const other = createServer((_request, response) => response.end()).listen(0, '127.0.0.1')
  onTestFinished(() => other.close())
  other.on('connection', () => expect.unreachable('another listener was visited'))
  await once(other, 'listening')
  const address = new URL(await consent(url))
  address.port = other.address().port
  expect((await finish(address.href)).servers).toMatchObject([
    { signedIn: true, live: { state: 'connected' } },
  ])
  expect((await finish(address.href)).error).toMatch(/No sign-in is waiting/)
  await statusIn(chat, /wiki: connected/)

  await gateway.crashAndRestart()
  const later = await gateway.newChat()
  await statusIn(later, /wiki: connected/)
  expect((await later.askAndAllow('tool wiki/whoami')).text).toBe('You are oauth')
  expect(wiki.tokens.size).toBe(1)
  expect(gateway.output).not.toContain([...wiki.tokens][0])

  await gateway.call(`DELETE ${SIGN_IN}`)
  expect((await serverIn(gateway, 'wiki', 'needs_sign_in')).signedIn).toBe(false)
})

test('/mcp signs in with a given client id, and to a project’s own server', async (context) => {
  needConfinement('none', context)
  const [wiki, board] = await Promise.all([remote({ clients: { app: 'app-secret' } }), remote()])
  const files = {
    '.kiro/settings/mcp.json': JSON.stringify({ mcpServers: { board: { url: board.url } } }),
  }
  const { gateway, chat } = await kiroChat({ files })
  await addServers(gateway, { wiki: { url: wiki.url } })
  await chat.send('say hi')
  await chat.answer(await chat.openCard('config'), 'allow')
  await chat.turnEnd(1)
  expect(await chat.command('/mcp signin wiki')).toMatch(/not support dynamic client registration/)

  const entry = { url: wiki.url, oauth: { clientId: 'app', clientSecret: 'app-secret' } }
  const saved = await gateway.call(`PUT ${SERVERS}/wiki`, { entry })
  expect(JSON.stringify(saved)).not.toContain('app-secret')
  for (const name of ['wiki', 'board']) {
    const [url] = /http\S+/.exec(await chat.command(`/mcp sign in ${name}`))
    const address = (await consent(url)).replace('http://', '')
    expect(await chat.command(`/mcp ${address}`)).toBe(`${name} is signed in, for every chat.`)
  }
  await statusIn(chat, /wiki: connected.*\nboard: connected/)
  expect(await chat.command('/mcp sign out board')).toMatch(/is signed out/)
  await statusIn(chat, /wiki: connected.*\nboard: needs a sign-in/)
})

test('only an answer to a loopback request with a state is relayed', () => {
  const read = (redirect_uri, state, pasted = '<x?code=c&amp;state=s#_>') =>
    readReturn(
      new URL(`https://a.example/?${new URLSearchParams({ redirect_uri, state })}`),
      pasted,
    )
  expect(read('http://localhost:5000/back', 's').href).toBe(
    'http://localhost:5000/back?code=c&state=s',
  )
  expect(() => read('http://a.example:5000/back', 's')).toThrow('does not return to Kiro')
  expect(() => read('http://localhost:5000/back', '', '?code=c&state=')).toThrow('does not return')
})

test('processes share tokens but no verifier, and a stale one undoes no sign-in or sign-out', () => {
  const host = {
    database: (migrations) => new Database(':memory:', migrations),
    hasDatabase: () => false,
  }
  const [one, other] = [{}, {}]
  const ask = (peer, verb, kind, value?) =>
    answerSecret(host, peer, `_kiro/secret/${verb}`, {
      key: `kiro.mcp.${'a'.repeat(64)}.${kind}`,
      value,
    })
  heardFrom(one).takeUrl = () => {}
  ask(one, 'store', 'verifier', 'v')
  expect(ask(other, 'get', 'verifier')).toEqual({ value: null })
  ask(one, 'store', 'tokens', 'old')
  ask(other, 'store', 'tokens', 'new')
  ask(one, 'delete', 'tokens')
  expect(ask(one, 'get', 'tokens')).toEqual({ value: 'new' })
  ask(one, 'delete', 'tokens')
  ask(other, 'store', 'tokens', 'renewed too late')
  expect(ask(one, 'get', 'tokens')).toEqual({ value: null })
  expect(() => ask(one, 'get', '../other')).toThrow('only MCP')
})
