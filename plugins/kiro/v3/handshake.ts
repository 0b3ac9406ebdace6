import { AgentError, asObject, type Params } from '../../../gateway/api.ts'
import { metaOf, withMeta } from './meta.ts'

type Send = (params: Params) => Promise<Params>

const CAPABILITIES = { userInput: true, mcpElicitation: true, streamingShellContent: true }

/** Opens sessions. Asked to load one that it does not have, Kiro would make an empty one. */
export class Handshake {
  private isStrict = false
  private sawHistory = false

  async initialize(params: Params, send: Send): Promise<Params> {
    const clientCapabilities = withMeta(asObject(params.clientCapabilities), CAPABILITIES)
    const result = await send({ ...params, clientCapabilities })
    this.isStrict = metaOf(result.agentCapabilities).strictSessionLoad === true
    return result
  }

  async load(params: Params, send: Send): Promise<Params> {
    if (this.isStrict) return send(withMeta(params, { requireExisting: true }))
    this.sawHistory = false
    const result = await send(params)
    if (!this.sawHistory) throw new AgentError('failed', 'Kiro no longer has its history.')
    return result
  }

  noteReplay(): void {
    this.sawHistory = true
  }
}
