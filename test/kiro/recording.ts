import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sharedFolder } from '../support/shared.ts'

// The recording clients offered files, terminals and tokens. Postern does not, so is never asked.
const NEVER_ASKED = /^(_kiro\/)?(fs|terminal|auth)\//
const PLAYED = /^(initialize|session\/(new|load|prompt)|_kiro\/session\/compact)$/

function framesIn(file) {
  const lines = readFileSync(file, 'utf8').trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}

/** What the real kiro-cli answered to one of its extension methods. */
export function recordedResult(method, context) {
  const file = join(sharedFolder('kiro-wire', context), 'v3-2.16.0-extension-sweep.jsonl')
  const frames = framesIn(file)
  const { id } = frames.find(({ msg }) => msg.method === method).msg
  return frames.find(({ dir, msg }) => dir === 'in' && msg.id === id && msg.result).msg.result
}

/** A recording as player.js wants it: for each method, the frames up to each of its replies. */
export function readRecording(file) {
  const [replies, asked] = [{}, new Map()]
  let [frames, last, sessionId] = [[], [], undefined]
  for (const { dir, msg } of framesIn(file)) {
    if (dir === 'out') {
      if (msg.method) asked.set(msg.id, msg.method)
    } else if (msg.method || msg.result?.queued) {
      sessionId ??= msg.params?.sessionId
      if (!NEVER_ASKED.test(msg.method)) frames.push(msg)
    } else {
      const method = asked.get(msg.id) ?? methodOf(msg, replies)
      if (!PLAYED.test(method)) continue
      last = [...frames, msg]
      ;(replies[method] ??= []).push(last)
      frames = []
    }
  }
  last.push(...frames)

  // Excerpts lack the handshake.
  const only = (result) => [[{ jsonrpc: '2.0', result }]]
  replies.initialize ??= only({ protocolVersion: 1, agentCapabilities: { loadSession: true } })
  replies['session/new'] ??= only({ sessionId: sessionId ?? 'unrecorded' })
  return replies
}

/** Where the client's side was not recorded, a reply's shape tells what it answers. */
function methodOf({ result, error }, earlier) {
  if (error) return error.data ? 'session/prompt' : 'session/new'
  if (result.protocolVersion) return 'initialize'
  if (result.stopReason) return 'session/prompt'
  if (result.sessionId) return earlier['session/prompt'] ? 'session/load' : 'session/new'
  return 'other'
}
