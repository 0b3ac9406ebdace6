import type { Live, ServerList } from '../../../../plugins/kiro/mcp/contract.ts'
import { request } from '../request.ts'

/** Kiro may have to start first, and a server to connect. */
const SLOW = { ms: 120_000 }
const SERVERS = '/api/kiro/servers'
const INSTRUCTIONS = '/api/kiro/instructions'

export type { Live, ServerList }
export type Server = ServerList['servers'][number]
export type Prompt = Live['prompts'][number]

/** As mcp.json has it, which may be with further keys. */
export type Entry = {
  command?: string
  args?: string[]
  env?: Record<string, string>
  url?: string
  headers?: Record<string, string>
  oauth?: { clientId?: string; clientSecret?: string }
}

export interface Instructions {
  text: string
  own: { folder: string; files: number }[]
  problem?: string
}

function call<Result = ServerList>(
  method: string,
  name: string,
  part: string,
  body?: object,
): Promise<Result> {
  return request(`${SERVERS}/${encodeURIComponent(name)}${part}`, body, { method, ...SLOW })
}

export const kiroApi = {
  watch: () => request<ServerList>(`${SERVERS}/watch`, {}),
  add: (text: string, name: string) => request(SERVERS, { text, name }, SLOW),
  edit: (name: string, entry: Entry) => call('PUT', name, '', { entry }),
  switch: (name: string, change: Partial<Pick<Server, 'disabled' | 'autoApprove'>>) =>
    call('PATCH', name, '', change),
  remove: (name: string) => call('DELETE', name, ''),
  reconnect: (name: string) => call('POST', name, '/reconnect', {}),
  signIn: (name: string) => call('POST', name, '/sign-in', {}),
  finish: (name: string, address: string) => call('PUT', name, '/sign-in', { address }),
  signOut: (name: string) => call('DELETE', name, '/sign-in'),
  prompt: (server: string, name: string, values: Record<string, string>) =>
    call<{ text: string }>('POST', server, '/prompt', { name, values }),
  resource: (server: string, uri: string) =>
    call<{ text: string }>('POST', server, '/resource', { uri }),
  instructions: () => request<Instructions>(INSTRUCTIONS),
  instruct: (text: string, was: string) =>
    request<{ text: string }>(INSTRUCTIONS, { text, was }, { method: 'PUT' }),
}
