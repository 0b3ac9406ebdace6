const DRAFT_MS = 30_000

/** A private chat or a group, and its messages. */
export class Room {
  messages = []
  /** Every draft so far, as `{ id, text, entities, thread, canStop, at }`. */
  drafts = []
  /** The message that began each topic, by the topic's id. */
  topics = new Map()
  blocked = false
  /** Message 1 stands for a forum's General topic. */
  nextId = 2

  constructor(chat) {
    this.chat = chat
  }

  /** A new topic, for `user.in()`. */
  topic(name) {
    const from = { id: 1, is_bot: false, first_name: 'Admin' }
    const first = this.post({ from, forum_topic_created: { name } })
    Object.assign(first, { is_topic_message: true, message_thread_id: first.message_id })
    this.topics.set(first.message_id, first)
    return { room: this, thread: first.message_id }
  }

  draftIn(thread) {
    const last = this.drafts.findLast((draft) => draft.thread === thread)
    return last && !last.ended && last.at > Date.now() - DRAFT_MS ? last : undefined
  }

  endDraft(thread) {
    const draft = this.draftIn(thread)
    if (draft) draft.ended = true
  }

  /** `unseen` is what a test may read of a message, and the API does not give out. */
  post(content, thread, unseen = {}) {
    const date = Math.floor(Date.now() / 1000)
    const message = { message_id: this.nextId++, date, chat: this.chat, ...content }
    const repliedTo = content.reply_to_message
    if (thread) {
      Object.assign(message, { is_topic_message: true, message_thread_id: thread })
      message.reply_to_message ??= this.topics.get(thread)
    } else if (repliedTo && this.chat.type === 'supergroup') {
      // A chain of replies has a thread id too, though it is no topic.
      message.message_thread_id = repliedTo.message_thread_id ?? repliedTo.message_id
    }
    for (const [key, value] of Object.entries(unseen)) {
      Object.defineProperty(message, key, { value, writable: true })
    }
    this.messages.push(message)
    return message
  }
}
