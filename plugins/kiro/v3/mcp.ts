// What MCP servers ask of the user. Kiro can send these undeclared, and waits for the reply.
import { asObject, asText, type Asking, type Params, type Peer } from '../../../gateway/api.ts'
import { notice } from './meta.ts'

export function declineElicitation(params: Params, peer: Peer): Asking {
  const { message, url } = asObject(params.elicitation)
  const asked = [asText(message), asText(url)].filter(Boolean).join(' ')
  const text = `An MCP server asked for input that Postern cannot collect, and was declined: ${asked}`
  peer.emit(notice('warning', text))
  return { reply: () => ({ action: 'decline' }) }
}

/** The address is shown, and never opened. */
export function showUrl(params: Params, peer: Peer): Asking {
  const url = URL.parse(asText(params.url) ?? '')
  const success = url?.protocol === 'https:' || url?.protocol === 'http:'
  if (success) peer.emit(notice('info', `Kiro asks you to open ${url.href}`))
  return { reply: () => ({ success }) }
}
