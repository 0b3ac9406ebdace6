// What MCP servers ask of the user. Kiro can send these undeclared, and waits for the reply.
import {
  asObject,
  asText,
  fillForm,
  type Asking,
  type Params,
  type Peer,
} from '../../../gateway/api.ts'
import { notice } from './meta.ts'

/** A form becomes cards. An address is shown, with a card on which to say that it was opened. */
export async function elicit(params: Params, peer: Peer): Promise<Asking> {
  const { mode, message, url, requestedSchema } = asObject(params.elicitation)
  const asked = ['An MCP server asks:', asText(message), mode === 'url' && asText(url)]
    .filter(Boolean)
    .join(' ')
  const result = await fillForm(peer.ask, asked, mode === 'url' ? {} : asObject(requestedSchema))
  return { reply: () => (mode === 'url' ? { action: result.action } : result) }
}

/** The address is shown, and never opened. */
export function showUrl(params: Params, peer: Peer): Asking {
  const url = URL.parse(asText(params.url) ?? '')
  const success = url?.protocol === 'https:' || url?.protocol === 'http:'
  if (success) peer.emit(notice('info', `Kiro asks you to open ${url.href}`))
  return { reply: () => ({ success }) }
}
