// What every chat app must do besides. `start(env)` also gives a `member`, a `stranger` and `group()`.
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
