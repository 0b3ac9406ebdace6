// The kinds of `session_info_update` that can be read without knowing what came before.
import { asNumber, asText, type Params, type Update } from '../../../gateway/api.ts'
import { readCredits } from '../credits.ts'
import { notice } from './meta.ts'

/** These matter from a workflow's session too, whose credits and cards are the chat's. */
export function readSharedInfo(meta: Params): Update[] {
  // `session_usage` reports the same credits again.
  if (meta.kind === 'turn_completion') return readCredits(meta.promptTurnSummaries, 'usage')
  const toolId = asText(meta.toolCallId)
  return meta.kind === 'interaction_resolved' && toolId ? [{ type: 'settled', toolId }] : []
}

export function readInfo(meta: Params): Update[] {
  switch (meta.kind) {
    case 'user_message_id_assigned': {
      const messageId = asText(meta.userMessageId)
      return messageId ? [{ type: 'prompt_id', messageId }] : []
    }
    case 'context_usage': {
      const context = asNumber(meta.usagePercentage)
      return context === undefined ? [] : [{ type: 'usage', context }]
    }
    case 'model_fallback': {
      const [from, to] = [asText(meta.from) ?? 'the chosen model', asText(meta.to) ?? 'another']
      const span = meta.scope === 'session' ? 'from now on' : 'for this turn'
      return [notice('warning', `Kiro fell back from ${from} to ${to} ${span}.`)]
    }
    default:
      return readSharedInfo(meta)
  }
}
