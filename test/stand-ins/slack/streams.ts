import { pingsIn, readMarkdown } from './content.ts'
import { need } from './errors.ts'

const LIFE_MS = 5 * 60_000
/** Not published. Others have measured refusals from here on. */
const MESSAGE_BYTES = 10_600
const STATUSES = ['pending', 'in_progress', 'complete', 'error']

export function startStream(server, params) {
  need(server.streaming, 'feature_not_enabled')
  const room = server.room(params.channel)
  need(room.find(params.thread_ts), 'invalid_thread_ts')
  if (room.type !== 'im') {
    need(server.people.has(params.recipient_user_id), 'missing_recipient_user_id')
    need(params.recipient_team_id === server.team, 'missing_recipient_team_id')
  }
  const empty = { markdown: '', tasks: [], chunked: 'chunks' in params }
  const fields = { ...empty, ...grown(empty, params), streaming: true, startedAt: Date.now() }
  return { channel: room.id, ts: server.post(room, params.thread_ts, fields).ts }
}

export function appendStream(server, params) {
  need(params.markdown_text || params.chunks?.length, 'no_text')
  return extend(server, params, true)
}

export function stopStream(server, params) {
  return extend(server, params, false)
}

function extend(server, params, streaming) {
  const message = server.room(params.channel).find(params.ts)
  need(message, 'message_not_found')
  if (Date.now() - message.startedAt > LIFE_MS) message.streaming = false
  need(message.streaming, 'message_not_in_streaming_state')
  Object.assign(message, grown(message, params), { streaming })
  return { channel: params.channel, ts: message.ts }
}

/** A refused call adds nothing. */
function grown(message, { markdown_text, chunks }) {
  need(!(markdown_text && chunks), 'cannot_provide_both_markdown_text_and_chunks')
  need(!(message.chunked ? markdown_text : chunks), 'streaming_mode_mismatch')
  let { markdown } = message
  const tasks = new Map(message.tasks.map((task) => [task.id, task]))
  for (const chunk of markdown_text
    ? [{ type: 'markdown_text', text: markdown_text }]
    : (chunks ?? [])) {
    if (chunk.type === 'markdown_text') {
      need(chunk.text && chunk.text.isWellFormed(), 'invalid_chunks')
      markdown += chunk.text
      continue
    }
    need(chunk.title && chunk.title.length <= 256, 'invalid_chunks')
    if (chunk.type === 'plan_update') continue
    need(
      chunk.type === 'task_update' && chunk.id && STATUSES.includes(chunk.status),
      'invalid_chunks',
    )
    tasks.set(chunk.id, chunk)
  }
  const all = markdown + [...tasks.values()].map(({ title }) => title).join('')
  need(Buffer.byteLength(all) <= MESSAGE_BYTES && tasks.size <= 50, 'msg_too_long')
  return { markdown, text: readMarkdown(markdown), tasks: [...tasks.values()], pings: pingsIn(all) }
}
