import type { PlanStep } from '../chat/events.ts'
import type { Params, Update } from './contract.ts'
import { asNumber, asObject, asObjects, asText } from './json.ts'
import { readConfigOptions } from './options.ts'
import { readToolChange } from './tools.ts'

/** Translates a plain ACP `session/update`. Returns nothing at all for one that makes no sense. */
export function readUpdate(update: Params, folder: string): Update[] | undefined {
  switch (update.sessionUpdate) {
    case 'agent_message_chunk':
      return readWords('text', update)
    case 'agent_thought_chunk':
      return readWords('thought', update)
    case 'tool_call':
    case 'tool_call_update': {
      const tool = readToolChange(update, folder)
      return tool && [{ type: 'tool', tool }]
    }
    case 'plan':
      return [{ type: 'plan', steps: asObjects(update.entries).map(readStep) }]
    case 'config_option_update':
      return [{ type: 'options', options: readConfigOptions(update.configOptions) }]
    case 'available_commands_update': {
      const commands = asObjects(update.availableCommands).map((command) => ({
        name: asText(command.name) ?? '',
        description: asText(command.description) ?? '',
      }))
      return [{ type: 'commands', commands }]
    }
    case 'session_info_update': {
      const title = asText(update.title)?.trim()
      return title ? [{ type: 'title', title }] : []
    }
    case 'usage_update': {
      const [used, size] = [asNumber(update.used), asNumber(update.size)]
      return used !== undefined && size ? [{ type: 'usage', context: (100 * used) / size }] : []
    }
    // The journal has the user's words already.
    case 'user_message_chunk':
      return []
    default:
      return undefined
  }
}

function readWords(type: 'text' | 'thought', update: Params): Update[] | undefined {
  const content = asObject(update.content)
  const other = typeof content.type === 'string' && content.type !== 'text'
  const text = other ? `[${asText(content.uri) ?? String(content.type)}]` : asText(content.text)
  if (text === undefined) return undefined
  return text ? [{ type, text, messageId: asText(update.messageId) }] : []
}

function readStep(entry: Params): PlanStep {
  const { status } = entry
  return {
    text: asText(entry.content) ?? '',
    status: status === 'in_progress' || status === 'completed' ? status : 'pending',
  }
}
