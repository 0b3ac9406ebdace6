import { contentOf } from './content.ts'
import { need } from './errors.ts'
import { appendStream, startStream, stopStream } from './streams.ts'

/** Each method's tier, the scope that it needs, and what it does. */
export const methods = {
  'apps.connections.open': { tier: 1, run: (server) => ({ url: server.socket.ticket() }) },
  'auth.test': {
    tier: 4,
    run: ({ bot, team }) => ({ user_id: bot.id, user: 'postern', team_id: team, team: 'Acme' }),
  },
  'users.info': { tier: 4, scope: 'users:read', run: userInfo },
  'chat.postMessage': { tier: 'posting', scope: 'chat:write', run: postMessage },
  'chat.postEphemeral': { tier: 4, scope: 'chat:write', run: postEphemeral },
  'chat.update': { tier: 3, scope: 'chat:write', run: update },
  'chat.startStream': { tier: 2, scope: 'chat:write', run: startStream },
  'chat.appendStream': { tier: 4, scope: 'chat:write', run: appendStream },
  'chat.stopStream': { tier: 2, scope: 'chat:write', run: stopStream },
  // The tier is a guess, and the scope is the one that makes an app an agent.
  'agents.sessions.setStatus': { tier: 3, scope: 'assistant:write', run: setStatus },
  'files.getUploadURLExternal': {
    tier: 4,
    scope: 'files:write',
    run: ({ files }, params) => files.reserve(params),
  },
  'files.completeUploadExternal': {
    tier: 4,
    scope: 'files:write',
    run: ({ files }, params) => files.complete(params),
  },
}

function userInfo({ people }, { user: id }) {
  need(people.has(id), 'user_not_found')
  return { user: { id, real_name: people.get(id), profile: { display_name: '' } } }
}

function postMessage(server, params) {
  const room = server.room(params.channel)
  need((params.text ?? '').length <= 40_000, 'msg_too_long')
  const preview = params.unfurl_links !== 'false' || params.unfurl_media !== 'false'
  const { ts } = server.post(room, params.thread_ts, { ...contentOf(params), preview })
  return { channel: room.id, ts }
}

function postEphemeral(server, params) {
  const { user, thread_ts } = params
  need(server.people.has(user), 'user_not_in_channel')
  server.room(params.channel).ephemeral.push({ ...contentOf(params), user, thread_ts })
  return { message_ts: server.nextTs() }
}

function update(server, params) {
  const message = server.room(params.channel).find(params.ts)
  need(message, 'message_not_found')
  need(message.user === server.bot.id, 'cant_update_message')
  need(!message.streaming, 'streaming_state_conflict')
  need((params.text ?? '').length <= 4000, 'msg_too_long')
  Object.assign(message, contentOf(params))
  return { channel: params.channel, ts: message.ts }
}

function setStatus(server, { channel_id, thread_ts, status }) {
  need(server.streaming, 'feature_not_enabled')
  need(['processing', 'active', 'suspended', 'closed'].includes(status), 'invalid_arguments')
  const first = server.room(channel_id).find(thread_ts)
  need(first, 'thread_not_found')
  first.status = status
  return {}
}
