import { expect, test } from 'vitest'
import { Client } from '../support/client.ts'
import { sh, startPuppetGateway } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'

async function sendFileAs({ url, headers }, path) {
  const params = { name: 'send_file', arguments: { path } }
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      authorization: headers[0].value,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  })
  return `${response.status} ${await response.text()}`
}

test('an agent’s credential sends its own chat’s files, opens nothing else, and ends with it', async () => {
  const gateway = await startPuppetGateway((await startTelegram()).env)
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  await sh(chat, 'echo mine >mine.txt; echo KEY=1 >.env; ln -s /etc/passwd out')
  const theirs = (await sh(other, 'echo theirs >theirs.txt; pwd')).trim()
  const [server] = JSON.parse((await chat.ask('say(JSON.stringify(servers))')).text)

  expect(await sendFileAs(server, 'mine.txt')).toMatch(/^200[^]*on its way/)
  await chat.until(() => chat.items('file').length)
  for (const path of [`${theirs}/theirs.txt`, 'out', '../home']) {
    expect(await sendFileAs(server, path)).toMatch(/No rule allows reading/)
  }
  expect(await sendFileAs(server, '.env')).toMatch(/may hold secrets.*with \/get/)
  expect([chat.items('file'), other.items('file')]).toMatchObject([[{ path: 'mine.txt' }], []])

  const asAgent = new Client(gateway.url, server.headers[0].value.replace('Bearer ', ''))
  expect((await asAgent.fetch(`/api/chats/${chat.id}`)).status).toBe(401)
  expect((await gateway.fetch('/mcp', {})).status).toBe(401)
  await chat.command('/drop')
  expect(await sendFileAs(server, 'mine.txt')).toMatch(/^401/)
})

test('with no chat app send_file is not offered', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  const [server] = JSON.parse((await chat.ask('say(JSON.stringify(servers))')).text)
  expect(await sendFileAs(server, 'a.txt')).toMatch(/not found/)
})

test('send_file goes by the rules for whoever the turn is for', async () => {
  const telegram = await startTelegram()
  const gateway = await startPuppetGateway(telegram.env)
  const rule = { effect: 'deny', capability: 'read', match: 'plans.txt', role: 'member' }
  await gateway.json('/api/policy/rules', rule)
  telegram.member.say("sh('echo soon >plans.txt'); say('Ready: ' + JSON.stringify(servers))")
  await telegram.member.sees(/Ready/)
  const chat = await gateway.latestChat()
  await chat.turnEnd(1)
  const [server] = JSON.parse(chat.text(1).replace('Ready: ', ''))
  expect(await sendFileAs(server, 'plans.txt')).toMatch(/A person can fetch it/)
  await chat.ask("say('The owner is here')")
  expect(await sendFileAs(server, 'plans.txt')).toMatch(/on its way/)
})
