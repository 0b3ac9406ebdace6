/** What an installed app is reached by. */
export interface App {
  botToken: string
  appToken: string
  apiUrl: string
}

export const SCOPES = [
  'app_mentions:read',
  'assistant:write',
  'channels:history',
  'chat:write',
  'files:read',
  'files:write',
  'groups:history',
  'im:history',
  'mpim:history',
  'users:read',
]

export const manifest = {
  display_information: { name: 'Postern', description: 'Steer your coding agent from Slack.' },
  features: {
    bot_user: { display_name: 'Postern', always_online: true },
    agent_view: {
      agent_description: 'A coding agent that works in a sandbox, and asks before it acts.',
    },
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: SCOPES } },
  settings: {
    socket_mode_enabled: true,
    interactivity: { is_enabled: true },
    event_subscriptions: {
      bot_events: [
        'agent_session_stopped',
        'app_mention',
        'message.channels',
        'message.groups',
        'message.im',
        'message.mpim',
      ],
    },
  },
}

/** Slack's page for a new app, with the manifest filled in. */
export function createAppUrl(): string {
  const json = encodeURIComponent(JSON.stringify(manifest))
  return `https://api.slack.com/apps?new_app=1&manifest_json=${json}`
}
