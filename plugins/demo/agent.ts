// A small, real ACP agent with no model. It runs as a process of its own, confined like any other.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable, Writable } from 'node:stream'
import {
  agent,
  ndJsonStream,
  type AgentContext,
  type SessionUpdate,
} from '@agentclientprotocol/sdk'
import { act, type Turn } from './actions.ts'

/** Its whole memory: the last action, until that is done, so that it can take it up again. */
const unfinished = join(process.argv[2] ?? '.', '.demo-unfinished')
const RESUME = /Continue where you left off|It is allowed, and has not run/
const CREDITS_PER_TURN = 0.25

let running = new AbortController()

function turnOf(client: AgentContext, sessionId: string, signal: AbortSignal): Turn {
  const update = (change: SessionUpdate): Promise<void> =>
    client.notify('session/update', { sessionId, update: change })
  return {
    signal,
    say: (text) =>
      update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    async call(tool, work) {
      const toolCallId = randomUUID()
      const changed = { sessionUpdate: 'tool_call_update', toolCallId } as const
      await update({ sessionUpdate: 'tool_call', toolCallId, status: 'pending', ...tool })
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall: { toolCallId },
        options: [
          { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
          { optionId: 'no', name: 'Deny', kind: 'reject_once' },
        ],
      })
      signal.throwIfAborted()
      if (outcome.outcome !== 'selected' || outcome.optionId !== 'yes') {
        await update({ ...changed, status: 'failed' })
        return false
      }
      await update({ ...changed, status: 'in_progress' })
      const { ok, output } = await work().catch(async (error: unknown) => {
        await update({ ...changed, status: 'failed' })
        throw error
      })
      await update({ ...changed, status: ok ? 'completed' : 'failed', rawOutput: output })
      signal.throwIfAborted()
      return true
    },
  }
}

const connection = agent({ name: 'postern-demo' })
  .onRequest('initialize', () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onRequest('session/load', () => ({}))
  .onNotification('session/cancel', () => running.abort())
  .onRequest('session/prompt', async ({ params, client }) => {
    const { signal } = (running = new AbortController())
    const turn = turnOf(client, params.sessionId, signal)
    const last = params.prompt.at(-1)
    let text = last?.type === 'text' ? last.text : ''
    if (RESUME.test(text) && existsSync(unfinished)) text = readFileSync(unfinished, 'utf8')
    writeFileSync(unfinished, text)
    try {
      if (/^I denied|It is denied/m.test(text)) await turn.say('Understood.')
      else await act(text, turn)
    } catch (error) {
      if (!signal.aborted) await turn.say(`That did not work: ${String(error)}`)
    }
    writeFileSync(unfinished, '')
    await client.notify('_demo/credits', { credits: CREDITS_PER_TURN })
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn' }
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))

await connection.closed
running.abort()
process.exit(0)
