import { badRequest } from './errors.ts'

const SCOPES = ['default', 'all_private_chats', 'all_group_chats', 'chat']

/** The bot's lists of commands, one for each scope. */
export class Menus {
  lists = new Map()

  set(commands, { type, chat_id }) {
    if (!SCOPES.includes(type)) throw badRequest("can't parse BotCommandScope: Unsupported type")
    if (commands.length > 100) throw badRequest('BOT_COMMANDS_TOO_MUCH')
    for (const { command, description } of commands) {
      if (!/^[a-z\d_]{1,32}$/.test(command)) throw badRequest('BOT_COMMAND_INVALID')
      if (!description?.trim()) throw badRequest('command description must be non-empty')
      if (!description.isWellFormed()) throw badRequest('strings must be encoded in UTF-8')
      if (Array.from(description).length > 256) {
        throw badRequest('command description length must not exceed 256')
      }
    }
    this.lists.set(type === 'chat' ? Number(chat_id) : type, commands)
  }

  /** The narrowest scope that has a list hides the others. */
  shownIn({ id, type }) {
    const scopes = [id, type === 'private' ? 'all_private_chats' : 'all_group_chats', 'default']
    return scopes.map((scope) => this.lists.get(scope)).find((list) => list?.length) ?? []
  }
}
