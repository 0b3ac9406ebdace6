// A running Kiro's servers: how they stand, and what they offer.
import { once } from 'node:events'
import {
  asObject,
  asObjects,
  asText,
  oneLine,
  type Params,
  type Peer,
} from '../../../gateway/api.ts'
import { callKiro } from '../processes.ts'
import type { Live } from './contract.ts'
import { heardFrom } from './heard.ts'
import { blotSecrets } from './hidden.ts'

const ERROR_CHARS = 400
const ABOUT_CHARS = 300
const TEXT_CHARS = 200_000

/** `entry` is the server's, whose secrets its errors may repeat. */
export function readLive(server: Params, entry: Params = {}): Live {
  const state = stateOf(server)
  const error = state === 'failed' ? asText(server.errorMessage) : undefined
  return {
    state,
    error: error && oneLine(blotSecrets(error, entry), ERROR_CHARS),
    tools: asObjects(server.tools).flatMap((tool) => (tool.disabled ? [] : aboutOf(tool))),
    prompts: asObjects(server.prompts).map((prompt) => ({
      ...aboutOf({ ...prompt, name: prompt.promptName ?? prompt.name }),
      title: aboutOf(prompt).name,
      arguments: asObjects(prompt.arguments).map((each) => ({
        ...aboutOf(each),
        required: each.required === true,
      })),
    })),
    resources: asObjects(server.resources).map((resource) => ({
      ...aboutOf(resource),
      uri: asText(resource.uri) ?? '',
    })),
  }
}

export function stateOf({ status, failedAuthorization, authorizationUrl }: Params): Live['state'] {
  if (status === 'connected' || status === 'disabled') return status
  if (failedAuthorization || authorizationUrl) return 'needs_sign_in'
  return status === 'connecting' ? status : 'failed'
}

/** Waits, for `ms` at most, until these servers are listed and none is connecting. */
export async function settle(peer: Peer, names: string[], ms: number): Promise<void> {
  const [heard, signal] = [heardFrom(peer), AbortSignal.timeout(ms)]
  const isOpen = (name: string): boolean =>
    (heard.server(name)?.status ?? 'connecting') === 'connecting'
  while (names.some(isOpen) && !signal.aborted) {
    await once(heard, 'change', { signal }).catch(() => undefined)
  }
}

/** Kiro answers only when its attempt has ended, whichever way. */
export async function reset(peer: Peer, params: Params, timeoutMs?: number): Promise<void> {
  await callKiro(peer, 'reconnecting MCP servers', '_kiro/mcp/resetServer', params, timeoutMs)
}

export async function getPrompt(peer: Peer, params: Params): Promise<string> {
  const { messages } = await callKiro(peer, 'MCP prompts', '_kiro/mcp/getPrompt', params)
  return textOf(asObjects(messages).flatMap(({ content }) => asObjects([content].flat())))
}

export async function getResource(peer: Peer, params: Params): Promise<string> {
  const { contents } = await callKiro(peer, 'MCP resources', '_kiro/mcp/getResource', params)
  return textOf(asObjects(contents))
}

function textOf(parts: Params[]): string {
  const texts = parts.map((part) => {
    const { text, mimeType, uri } = { ...part, ...asObject(part.resource) }
    return asText(text) ?? `[Not text: ${asText(mimeType) ?? asText(uri) ?? 'no type is given'}]`
  })
  const whole = texts.join('\n\n')
  const cut = `\n\n[Cut after ${TEXT_CHARS} characters]`
  return whole.length > TEXT_CHARS ? whole.slice(0, TEXT_CHARS).toWellFormed() + cut : whole
}

function aboutOf({ name, description }: Params): Live['tools'][number] {
  const about = asText(description)
  return { name: asText(name) ?? '', description: about && oneLine(about, ABOUT_CHARS) }
}
