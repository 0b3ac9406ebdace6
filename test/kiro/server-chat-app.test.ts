import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { addServers, consent, remote, SERVERS } from '../support/mcp.ts'
import { startKiroBot } from '../support/telegram.ts'

test('from Telegram, an owner signs in to a server, and a member cannot', async (context) => {
  needConfinement('bubblewrap', context)
  const [wiki, { gateway, owner, member }] = await Promise.all([remote(), startKiroBot()])
  await addServers(gateway, { wiki: { url: wiki.url } })
  member.say('/mcp signin wiki')
  await member.sees('Only an owner can sign in to a server')
  expect((await gateway.json(SERVERS)).signIn).toBeUndefined()

  owner.say('/mcp')
  await owner.press(await owner.sees('wiki: '), 'Sign in to wiki')
  const [url] = /http\S+/.exec((await owner.sees('Sign in to wiki at')).text)
  owner.say(`/mcp ${await consent(url)}`)
  await owner.sees('wiki is signed in, for every chat.')
})
