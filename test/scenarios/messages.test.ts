import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import {
  chatOn,
  openGate,
  promptsRun,
  startPuppetGateway,
  workspaceFolders,
} from '../support/puppet.ts'
import { startBot } from '../support/telegram.ts'

const attach = ({ client, id }, name, bytes) =>
  client.call(`POST /api/chats/${id}/attachments?${new URLSearchParams({ name })}`, bytes)

test('a waiting message can be edited or withdrawn, until the agent has it', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const queue = (method, { seq }, edit) =>
    gateway.call(`${method} /api/chats/${chat.id}/queue/${seq}`, edit)
  for (const text of ["say('.'); await gate('go')", "say('one')", "say('two')"])
    await chat.send(text)
  await chat.until(() => chat.text() && chat.transcript.waiting.length === 2)
  const [one, two] = chat.transcript.waiting
  expect((await queue('PATCH', two, { text: ' ' })).error).toBe('The message is empty.')
  await queue('PATCH', two, { text: "say('three')" })
  await queue('DELETE', one)
  await gateway.crashAndRestart()

  const again = gateway.chat(chat.id)
  await again.turnEnd(2)
  expect(again.text(2)).toBe('three')
  expect(again.items('prompt').slice(1)).toMatchObject([
    { text: "say('one')", state: 'withdrawn' },
    { text: "say('three')", state: 'started' },
  ])
  expect((await queue('PATCH', two, { text: 'late' })).status).toBe(409)
})

test('an upload reaches the agent under a safe name, and again with /retry', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const { id, name, bytes } = await attach(chat, '../$(id) <b>é.txt', Buffer.from('inside'))
  expect([name, bytes]).toEqual(['_id_b_é.txt', 6])
  const script = "say(sh('cat .postern/attachments/*; echo >>runs; wc -l <runs'))"
  expect((await chat.ask(script, { files: [id] })).text).toBe('inside1\n')
  expect(chat.items('prompt')[0].text).toContain(`📎 ${name}`)

  await chat.send('/retry')
  await chat.turnEnd(2)
  await chat.send("/retry 2: say('reworded')")
  await chat.turnEnd(3)
  expect([chat.text(2), chat.text(3)]).toEqual(['inside1\n', 'reworded'])
  expect(chat.transcript.undone).toEqual({ 1: true, 2: true })
  expect(chat.items('prompt').at(-1).text).toContain(`📎 ${name}`)

  await expect(chat.send('x', { files: ['a-../../runs'] })).rejects.toThrow(/not the id/)
  const discard = (upload) =>
    gateway.call(`DELETE /api/chats/${chat.id}/attachments/${encodeURIComponent(upload)}`)
  expect((await discard(id)).status).toBe(409)
  const unused = await attach(chat, 'b.txt', Buffer.from('b'))
  await discard(unused.id)
  await chat.send('x', { files: [unused.id] })
  await chat.until(() => chat.notices().join().includes('no longer in the workspace'))
})

test('/retry repeats what the agent was told, and takes a leading number for a word', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.ask("say('first')")
  await chat.send('/sh echo $((6 * 7))')
  await chat.ask("say('second')")
  await chat.send('/retry 1 file is enough')
  await chat.turnEnd(3)
  expect(chat.transcript.undone).toEqual({ 2: true })
  const { text } = await chat.ask("say(sh('sed -n 3p $TMPDIR/prompts.log'))")
  expect(text).toMatch(/42.*Exit code 0.*"1 file is enough"/)
})

test('an upload that is too large is refused before it is sent, and a cut one is not kept', async () => {
  const gateway = await startGateway()
  const { id } = await gateway.newChat()
  function begin(length) {
    const headers = {
      authorization: `Bearer ${gateway.token}`,
      'content-type': 'application/octet-stream',
      'content-length': length,
    }
    const url = `${gateway.url}/api/chats/${id}/attachments?name=big.bin`
    const sending = request(url, { method: 'POST', headers }).on('error', () => {})
    sending.write('start')
    return sending
  }
  const [response] = await once(begin(100e6 + 1), 'response')
  expect(response.statusCode).toBe(413)
  expect((await response.toArray()).join()).toContain('larger than 100 MB')

  const cut = begin(1000)
  const kept = () => readdirSync(join(workspaceFolders(gateway)[0], '.postern/attachments'))
  await expect.poll(kept).toHaveLength(1)
  cut.destroy()
  await expect.poll(kept).toEqual([])
})

test('paths are found by a few letters, without what git ignores', async () => {
  const files = {
    '.gitignore': 'out/',
    'src/upload.js': '',
    'docs/Setup Guide.md': '',
    'up.md': '',
  }
  const chat = await chatOn(repository(files))
  await chat.ask("sh('mkdir out; touch out/upload.js new.js')")
  const like = async (letters) =>
    (await chat.client.json(`/api/chats/${chat.id}/paths?like=${letters}`)).paths
  expect(await like('UP')).toEqual(['up.md', 'src/upload.js', 'docs/Setup Guide.md'])
  expect(await like('sujs')).toEqual(['src/upload.js'])
  expect(await like('new')).toEqual(['new.js'])
})

test('/sh streams, can be stopped, is told to the agent, and is closed after a crash', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const line = (position, of = chat) => of.items('shell')[position]?.tool
  await chat.send('/sh echo first; until [ -e go ]; do sleep 0.01; done; echo last >&2; exit 3')
  await chat.until(() => line(0)?.output === 'first\n')
  openGate(gateway, 'go')
  await chat.until(() => line(0).status === 'failed')
  expect(line(0)).toMatchObject({ output: 'first\nlast\n', exitCode: 3 })
  await chat.ask("say(sh('cat $TMPDIR/prompts.log'))")
  expect(chat.text()).toContain('first\\nlast\\n\\nExit code 3.')

  await chat.send('/sh yes')
  await chat.until(() => line(1)?.output)
  await chat.send('/stop')
  await chat.until(() => line(1).status === 'failed')
  expect(line(1).output.length).toBeLessThan(200_000)

  await chat.send('/sh sleep 600')
  await chat.until(() => line(2))
  expect((await chat.ask("say('not held up')")).text).toBe('not held up')
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  await again.until(() => line(2, again)?.status === 'failed')
})

test('in a chat app /sh answers an owner, and is refused to a member', async () => {
  const { owner, member } = await startBot()
  owner.say('/sh echo $((6 * 7))')
  await owner.sees(/42\s+Exit code 0/)
  member.say('/sh id')
  await member.sees(/Only an owner/)
})

test('/agent hands over the files and a recap', async () => {
  const gateway = await startPuppetGateway({ POSTERN_AGENT: 'demo' })
  const chat = await gateway.newChat()
  await chat.askAndAllow('write a.txt plum')
  expect(await chat.command('/agent nobody')).toMatch(/no agent called/)
  expect(await chat.command('/agent Puppet')).toMatch(/handed this chat to Puppet/)
  const { text } = await chat.ask("say(sh('cat a.txt $TMPDIR/prompts.log'))")
  expect(text).toMatch(/^plum\n.*User: write a.txt plum/)
  expect(await promptsRun(chat)).toHaveLength(1)
})
