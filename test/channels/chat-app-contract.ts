// What every chat app must do besides. `start(env)` also gives a `member`, a `stranger`, `group()`,
// and `reminded(text)`: the owner, looking at a message that the bot has sent unasked.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../support/gateway.ts'
import { PUPPET } from '../support/puppet.ts'
import { withKiro } from './contract.ts'

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')
const VOICE = { name: 'note.ogg', type: 'audio/ogg', content: Buffer.from('OggS'), voice: true }

/** Answers as OpenAI's does, and refuses what it refuses: no key, no model, or an unknown ending. */
async function startTranscriber(text) {
  const answer = async (request) => {
    const init = { headers: request.headers }
    const form = await new Response(Readable.toWeb(request), init).formData()
    if (request.headers.authorization !== 'Bearer voice-key')
      return [401, { error: { message: 'No key' } }]
    const valid = form.get('model') && /\.(ogg|m4a|mp3|mp4|wav|webm)$/.test(form.get('file').name)
    return valid && request.url === '/v1/audio/transcriptions' ? [200, { text }] : [400, {}]
  }
  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) =>
      response.writeHead(status).end(JSON.stringify(body)),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/v1/`
}

export function chatAppContract(start) {
  test('an attachment reaches the agent whole and by a safe path, outside git’s sight', async () => {
    const { gateway, owner, prompts } = await withKiro(start)
    owner.attach('run git status --short', {
      name: '../$(id) shot.png',
      type: 'image/png',
      content: PNG,
    })
    await owner.press(await owner.card('Allow'), 'Allow')
    const chat = await gateway.latestChat()
    await chat.turnEnd(1)
    const [image, path] = prompts()[0]
    expect(image).toEqual({ type: 'image', mimeType: 'image/png', data: PNG.toString('base64') })
    expect(path.text).toMatch(/\/work\/\.postern\/attachments\/[\w.-]+$/)
    expect(await chat.file(path.text.split('/work/').at(-1))).toContain('IHDR')
    expect(chat.items('tool').at(-1).tool.output ?? '').toBe('')
  })

  test('a voice note is refused with the cure, and becomes the prompt once a service is named', async () => {
    const { gateway, owner, prompts } = await withKiro(start)
    owner.attach('', VOICE)
    await owner.sees('POSTERN_VOICE_URL')
    const url = await startTranscriber('say Spoken words')
    await gateway.act('voice', 'save', { url, model: 'any', apiKey: 'wrong-key' })
    owner.attach('', VOICE)
    const retry = await owner.card('Try again')
    expect(retry.text).toContain('No key')
    await gateway.act('voice', 'save', { url, model: 'any', apiKey: 'voice-key' })
    await owner.press(retry, 'Try again')
    await owner.sees('Heard: say Spoken words')
    await owner.sees(/^Spoken words/m)
    expect(prompts()).toHaveLength(1)
  })

  test('in a group only known people are heard, by name, and nothing leads out of it', async () => {
    const { gateway, owner, member, stranger, group, prompts } = await withKiro(start)
    await owner.ask('say Private matter', /^Private matter/m)
    const { id } = await gateway.latestChat()
    const place = group()
    await stranger.in(place).ask('/status', 'Your id is')
    const [ours, theirs] = [owner.in(place), member.in(place)]
    await theirs.reply(await theirs.ask('/new', 'new chat'), 'run true')
    const card = await theirs.card('Allow')
    expect(prompts().at(-1)[0].text).toBe('Member says: run true')
    expect(await theirs.press(card, 'Allow')).toMatch(/Only an owner/)

    await ours.ask(`/resume ${id}`, 'no such chat here')
    await ours.ask('/chats', '1. run true')
    await ours.ask('/web', '/chats/')
    expect(ours.texts.join()).not.toMatch(/Private matter|sign-in/)
  })

  test('an owner goes on with a browser’s chat in private, and back by a link that signs in', async () => {
    const { gateway, owner } = await withKiro(start)
    const chat = await gateway.newChat()
    await chat.ask('say From the browser')
    await owner.ask(`/resume ${chat.id}`, /^From the browser/m)
    await owner.ask('recall', /I remember.*From the browser/)
    const [, code] = /sign-in\?next=\/chats\/\w+#([\w-]+)/.exec(
      (await owner.ask('/web', 'sign-in')).text,
    )
    expect((await gateway.fetch('/api/sign-in', { code })).status).toBe(200)
  })

  test('a card left in the browser comes to the owner in private, and one answer of two counts', async () => {
    const { gateway, owner, reminded } = await withKiro(start, { POSTERN_REMIND_SECONDS: '0' })
    await owner.ask('/help', 'trust')
    const chat = await gateway.newChat()
    await chat.send('run echo once >>laps\nrun touch second')
    const [card, first] = [await chat.openCard(), await reminded('echo once >>laps')]
    const copy = await first.card('Allow')
    expect(copy.text).toMatch(/^From the chat “run echo/)
    await Promise.all([
      first.press(copy, 'Allow'),
      gateway.fetch(`/api/cards/${card.id}/answer`, { choice: 'deny' }),
    ])
    const { verdict } = await chat.until(() => chat.cards().find(({ answer }) => answer))
    await first.sees(verdict)
    const second = await reminded('\ntouch second')
    await second.reply(await second.card('Allow'), 'allow')
    await chat.turnEnd(1)
    expect(await chat.file('laps')).toBe(verdict.startsWith('Allowed') ? 'once\n' : undefined)
    expect(await chat.file('second')).toBe('')
    const audit = (await gateway.cli('audit')).stdout.split('\n')
    expect(audit.filter((line) => line.includes(card.id))).toHaveLength(1)
  })

  test('a review’s files are unticked by button or by number, and not by a member', async () => {
    const { gateway, owner, member, group } = await withKiro(start, { POSTERN_TRUST: 'supervised' })
    const place = group()
    const [ours, theirs] = [owner.in(place), member.in(place)]
    await ours.reply(await ours.ask('/new', 'new chat'), 'write a.txt a\nwrite b.txt b')
    const first = await ours.card('☑ 1. a.txt')
    expect(await theirs.press(first, '☑ 1')).toMatch(/Only an owner/)
    await ours.press(first, '☑ 1')
    await ours.press(await ours.card('☐ 1. a.txt'), 'Allow')
    const receipt = await ours.card('Undo')
    expect(await theirs.sees(/Only an owner/, await theirs.reply(receipt, '/undo'))).toBeTruthy()

    const said = await ours.reply(receipt, 'write c.txt c\nwrite d.txt d')
    await ours.reply(await ours.card('☑ 2. d.txt', said), 'Discard 2.')
    const chat = await gateway.latestChat()
    await chat.receipt(2)
    const found = await Promise.all(['a', 'b', 'c', 'd'].map((name) => chat.file(`${name}.txt`)))
    expect(found).toEqual([undefined, 'b\n', 'c\n', undefined])
  })

  test('a fork goes on in the same place, and does not say again what was said', async () => {
    const { gateway, owner } = await withKiro(start)
    await owner.ask('say Said once', /^Said once/m)
    await (await gateway.latestChat()).turnEnd(1)
    await owner.ask('/fork', 'in a fork')
    await owner.ask('recall', /I remember.*Said once/)
    expect(owner.texts.filter((text) => text.startsWith('Said once'))).toHaveLength(1)
  })

  test('only an owner, in private, signs in the browser that shows a code', async () => {
    const { gateway, owner, member, stranger, group } = await start()
    const asked = await gateway.fetch('/api/pairing', { renew: true }, { authorization: '' })
    const browser = { authorization: '', cookie: asked.headers.get('set-cookie').split(';')[0] }
    const status = async () => (await gateway.fetch('/api/me', undefined, browser)).status
    const pair = `/pair ${(await asked.json()).code}`
    await stranger.ask(pair, 'Your id is')
    await member.ask(pair, 'Only an owner')
    await owner.in(group()).ask(pair, 'in private')
    const question = await owner.card('Sign it in', owner.say(pair))
    expect(question.text).toContain('An unknown browser, from 127.0.0.1, asks')
    expect(await status()).toBe(401)
    await owner.press(question, 'Sign it in')
    await owner.sees('is signed in')
    expect(await status()).toBe(200)
  })

  test('secrets are blotted out of answers, cards and files, and a very long answer is a file too', async () => {
    const key = 'sk-a1b2c3d4e5f6g7h8i9j0'
    const project = scratch({ 'keys.txt': `key=${key}` })
    const env = {
      POSTERN_PLUGINS: PUPPET,
      POSTERN_AGENT: 'puppet',
      POSTERN_VOICE_API_KEY: key,
      POSTERN_PROJECT: project,
    }
    const { owner } = await start(env)
    const card = await owner.card(
      'Allow',
      owner.say(
        `say(sh('cat keys.txt')); await ask(sh('cat keys.txt')); say('word '.repeat(9000) + 'end')`,
      ),
    )
    expect(card.text).toContain('key=•••')
    await owner.press(card, 'Allow')
    await expect.poll(() => owner.files).toHaveLength(1)
    owner.say('/get keys.txt')
    await expect.poll(() => owner.files.map(({ name }) => name)).toEqual(['answer.md', 'keys.txt'])
    expect(String(owner.files[0].content)).toBe(`${'word '.repeat(9000)}end`)
    expect(String(owner.files[1].content)).toBe(`key=${'*'.repeat(key.length)}`)
    await expect.poll(() => owner.texts.join(' ').match(/word\b/g).length).toBe(9000)
    expect(owner.texts.join()).not.toContain('a1b2')
  })
}
