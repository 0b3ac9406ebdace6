// The Bot API's methods, each given the server and the call's parameters.
import { isDeepStrictEqual } from 'node:util'
import { ApiError, badRequest } from './errors.ts'
import { acceptUpload } from './files.ts'
import { acceptKeyboard, acceptText } from './text.ts'

const ANSWER_WITHIN_MS = 15_000
const NOT_MODIFIED =
  'message is not modified: specified new message content and reply markup are exactly the same as a current content and reply markup of the message'

export const methods = {
  getMe: ({ bot, privacy }) => ({ ...bot, can_read_all_group_messages: !privacy }),

  getUpdates: ({ updates }, params) => updates.poll(params),

  deleteWebhook({ updates }) {
    updates.webhook = ''
    return true
  },

  sendMessage(server, params) {
    const room = roomOf(server, params)
    const content = contentOf(params)
    return post(server, room, params, content, {
      preview: !params.link_preview_options?.is_disabled,
    })
  },

  sendMessageDraft(server, params) {
    const room = roomOf(server, params)
    const { draft_id: id, message_thread_id: thread, can_stop: canStop = false } = params
    if (room.chat.type !== 'private') throw badRequest('TEXTDRAFT_PEER_INVALID')
    if (!Number.isInteger(id) || id === 0) throw badRequest('RANDOM_ID_INVALID')
    const content = params.text ? acceptText(params) : { text: '', entities: [] }
    // Drafts have no published rate, and do get 429s, so each counts as a message.
    server.rates?.take(room.chat)
    room.drafts.push({ ...content, id, thread, canStop, at: Date.now() })
    return true
  },

  sendDocument(server, params) {
    const room = roomOf(server, params)
    const file = acceptUpload(params.document, 50e6)
    const document = { ...server.files.add(file.content), file_name: file.name }
    return post(server, room, params, { document }, { file })
  },

  sendPhoto(server, params) {
    const room = roomOf(server, params)
    acceptUpload(params.photo, 10e6)
    // Telegram drops a photo's name, and encodes it anew.
    const file = { name: 'photo.jpg', content: Buffer.from('encoded anew') }
    return post(server, room, params, { photo: [server.files.add(file.content)] }, { file })
  },

  getFile: ({ files }, { file_id }) => files.locate(file_id),

  setMyCommands(server, { commands = [], scope = { type: 'default' } }) {
    if (scope.type === 'chat') roomOf(server, scope)
    server.menus.set(commands, scope)
    return true
  },

  editMessageText(server, params) {
    const room = roomOf(server, params)
    const message = room.messages.find(({ message_id }) => message_id === params.message_id)
    if (!message) throw badRequest('message to edit not found')
    if (message.from.id !== server.bot.id) throw badRequest("message can't be edited")
    const content = contentOf(params)
    server.rates?.take(room.chat)
    if (isDeepStrictEqual({ ...message, ...content }, { ...message }))
      throw badRequest(NOT_MODIFIED)
    message.preview = !params.link_preview_options?.is_disabled
    return Object.assign(message, content, { edit_date: Math.floor(Date.now() / 1000) })
  },

  sendChatAction(server, params) {
    roomOf(server, params)
    if (params.action !== 'typing') throw badRequest('wrong parameter action in request')
    return true
  },

  answerCallbackQuery({ presses }, { callback_query_id, text = '' }) {
    const press = presses.get(callback_query_id)
    if (!press || press.answer || press.at < Date.now() - ANSWER_WITHIN_MS) {
      throw badRequest('query is too old and response timeout expired or query ID is invalid')
    }
    if (text.length > 200) throw badRequest('MESSAGE_TOO_LONG')
    press.answer = { text }
    return true
  },
}

function post(server, room, params, content, unseen) {
  const { message_thread_id: thread, disable_notification: silent = false } = params
  server.rates?.take(room.chat)
  room.endDraft(thread)
  return room.post({ from: server.bot, ...content }, thread, { silent, ...unseen })
}

function roomOf({ rooms }, { chat_id, message_thread_id: thread }) {
  const room = rooms.get(Number(chat_id))
  if (!room) throw badRequest('chat not found')
  if (room.movedTo) {
    const description = 'Bad Request: group chat was upgraded to a supergroup chat'
    throw new ApiError(400, description, { migrate_to_chat_id: room.movedTo })
  }
  if (room.blocked) {
    const how = room.chat.type === 'private' ? 'blocked by the user' : 'kicked from the group chat'
    throw new ApiError(403, `Forbidden: bot was ${how}`)
  }
  if (thread !== undefined && !room.topics.has(thread)) throw badRequest('message thread not found')
  return room
}

function contentOf(params) {
  return { ...acceptText(params), reply_markup: acceptKeyboard(params.reply_markup) }
}
