// The other tests trust the stand-in to refuse, so this shows that it does.
import { Api, InputFile } from 'grammy'
import { expect, test } from 'vitest'
import { Rates } from '../stand-ins/telegram/rates.ts'
import { startTelegram } from '../support/telegram.ts'

async function connect(options) {
  const telegram = await startTelegram({ mayRefuse: /./, ...options })
  return { telegram, api: new Api(telegram.token, { apiRoot: telegram.url }) }
}

const entity = (type, length, more) => ({ entities: [{ type, offset: 0, length, ...more }] })
const button = (data) => ({
  reply_markup: { inline_keyboard: [[{ text: 'a', callback_data: data }]] },
})

test.each([
  [' \n\u200b', {}, 'text must be non-empty'],
  ['x'.repeat(4097), {}, 'message is too long'],
  ['abc', entity('bold', 4), 'ends after the end'],
  ['😀', entity('bold', 1), 'middle of a UTF-16 symbol'],
  ['abc', entity('text_link', 3, { url: 'http://localhost' }), 'Wrong HTTP URL'],
  ['abc', button('é'.repeat(33)), 'BUTTON_DATA_INVALID'],
  ['abc', { message_thread_id: 1 }, 'message thread not found'],
])('bad message %# is refused', async (text, options, refusal) => {
  const { api } = await connect()
  await expect(api.sendMessage(42, text, options)).rejects.toThrow(refusal)
})

test('it trims text, refuses an edit that changes nothing, and limits the rate', async () => {
  const { api } = await connect()
  const { message_id, text } = await api.sendMessage(42, ' a\n')
  expect(text).toBe('a')
  await expect(api.editMessageText(42, message_id, 'a ')).rejects.toThrow('not modified')
  const flood = Array.from({ length: 20 }, () => api.sendMessage(42, 'b'))
  const refused = (await Promise.allSettled(flood)).find(({ reason }) => reason)
  expect(refused.reason).toMatchObject({ error_code: 429, parameters: { retry_after: 1 } })
})

test('it delivers until confirmed, keeps group talk private, and takes one answer', async () => {
  const { telegram, api } = await connect()
  const user = telegram.owner.in(telegram.group())
  for (const text of ['talk', '@postern_bot hi', '/a@other_bot']) user.say(text)
  const message = user.say('/a')
  const [update, ...rest] = await api.getUpdates()
  expect([update.message.text, rest]).toEqual(['/a', []])
  expect(await api.getUpdates()).toEqual([update])

  const pressed = user.pressData(message, 'x')
  const [{ callback_query: press }] = await api.getUpdates({ offset: update.update_id + 1 })
  await api.answerCallbackQuery(press.id, { text: 'Done' })
  expect(await pressed).toBe('Done')
  await expect(api.answerCallbackQuery(press.id)).rejects.toThrow('query is too old')
})

const command = (name, description = 'a') => [{ command: name, description }]
const upload = (bytes) => new InputFile(Buffer.alloc(bytes), 'a')

test.each([
  [
    'TEXTDRAFT_PEER_INVALID',
    (api, telegram) => api.sendMessageDraft(telegram.group().chat.id, 1, 'a'),
  ],
  ['RANDOM_ID_INVALID', (api) => api.sendMessageDraft(42, 0, 'a')],
  ['BOT_COMMAND_INVALID', (api) => api.setMyCommands(command('quick-spec'))],
  ['must not exceed 256', (api) => api.setMyCommands(command('a', 'x'.repeat(257)))],
  ['file must be non-empty', (api) => api.sendDocument(42, upload(0))],
  ['Too Large', (api) => api.sendPhoto(42, upload(10e6 + 1))],
  [
    'file is too big',
    (api, { files }) => api.getFile(files.add(Buffer.alloc(20 * 2 ** 20 + 1)).file_id),
  ],
])('it refuses with %s', async (refusal, call) => {
  const { telegram, api } = await connect()
  await expect(call(api, telegram)).rejects.toThrow(refusal)
})

test('a draft ends with a message or after 30 s, and 30 calls a second are the most', async () => {
  const { telegram, api } = await connect()
  const { owner } = telegram
  await api.sendMessageDraft(42, 1, 'a')
  expect(owner.draft.text).toBe('a')
  await api.sendMessage(42, 'b')
  expect(owner.draft).toBeUndefined()
  await api.sendMessageDraft(42, 2, 'c')
  owner.draft.at -= 30_000
  expect(owner.draft).toBeUndefined()

  const rates = new Rates()
  for (let id = 0; id < 30; id++) rates.take({ id, type: 'private' })
  expect(() => rates.take({ id: 30, type: 'private' })).toThrow('Too Many Requests')
})
