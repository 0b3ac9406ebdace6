import type { BotCommand } from 'grammy/types'
import type { Place } from '../../gateway/api.ts'
import type { Client } from './client.ts'

const MAX_COMMANDS = 100
const NAME = /^[a-z\d][a-z\d_]{0,31}$/
const DESCRIPTION_CHARS = 256

/** One bad entry would have the whole menu refused. What is left out can still be typed. */
export async function setMenu(
  { api }: Client,
  commands: { name: string; description: string }[],
  place?: Place,
): Promise<void> {
  const entries = new Map<string, BotCommand>()
  for (const { name, description } of commands) {
    const command = name.toLowerCase().replace(/[^a-z\d]+/g, '_')
    if (!NAME.test(command) || entries.has(command)) continue
    const words = description.replace(/\s+/g, ' ').trim() || name
    entries.set(command, { command, description: words.slice(0, DESCRIPTION_CHARS).toWellFormed() })
  }
  const scope = place && { type: 'chat' as const, chat_id: place.room }
  await api.setMyCommands([...entries.values()].slice(0, MAX_COMMANDS), { scope })
}
