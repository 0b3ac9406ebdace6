import {
  messageOf,
  Refusal,
  type Action,
  type Check,
  type Host,
  type Step,
  type StepView,
} from '../../gateway/api.ts'
import type { Identity } from './client.ts'
import { createAppUrl, type App } from './manifest.ts'

const FIELDS = [
  { name: 'botToken', label: 'Bot token', secret: true, placeholder: 'xoxb-…' },
  { name: 'appToken', label: 'App-level token', secret: true, placeholder: 'xapp-…' },
]

/** The set-up page's step and the doctor's check. Both ask Slack itself about the tokens. */
export function appSetup(
  host: Host,
  app: App | undefined,
  apiUrl: string,
): { step: Step; check: Check } {
  let known: Identity | undefined

  async function identify(candidate: App): Promise<Identity> {
    const { Client } = await import('./client.ts')
    return new Client(host, candidate).identify()
  }

  async function verify(candidate: App): Promise<Identity> {
    const me = await identify(candidate)
    await (await import('./client.ts')).verifyAppToken(host, candidate)
    return me
  }

  function tokenActions(): Action[] {
    if (host.isFixed('botToken') || host.isFixed('appToken')) return []
    if (!app) return [{ id: 'tokens', label: 'Connect', fields: FIELDS, primary: true }]
    return [
      { id: 'tokens', label: 'Use other tokens', submit: 'Connect', fields: FIELDS },
      { id: 'forget', label: 'Disconnect', confirm: 'Forget both tokens? The chats are kept.' },
    ]
  }

  async function view(): Promise<StepView> {
    const actions = tokenActions()
    const problem = host.problem()
    if (problem) return { state: 'problem', summary: problem, actions }
    if (!app) {
      return {
        state: 'todo',
        summary: 'Connect an app, to steer the agent from Slack.',
        details: [
          'Open this link, choose a workspace and create the app.',
          'Under Basic Information, generate an app-level token with the scope connections:write.',
          'Under Install App, install it and copy the bot token. Paste both tokens here.',
        ],
        link: { url: createAppUrl(), label: 'Create the app in Slack' },
        actions,
      }
    }
    try {
      if (!known || known.missingScopes.length) known = await identify(app)
    } catch (error) {
      return { state: 'problem', summary: messageOf(error), actions }
    }
    if (known.missingScopes.length) return { state: 'problem', summary: lacks(known), actions }
    const owners = host.owners.on('slack')
    if (owners.length) {
      const summary = `@${known.name} is listening in ${known.teamName}.`
      return { state: 'done', summary, details: [`Owners: ${owners.join(', ')}`], actions }
    }
    return {
      state: 'working',
      summary: `@${known.name} is connected, and has no owner yet.`,
      details: ['Send it this line in a direct message. Whoever does so becomes an owner.'],
      code: `!pair ${host.owners.invite()}`,
      link: {
        url: `https://slack.com/app_redirect?team=${known.team}&channel=${known.user}`,
        label: 'Open in Slack',
      },
      actions,
    }
  }

  const step: Step = {
    name: 'slack',
    title: 'Slack',
    group: 'channel',
    optional: true,
    view,
    async act(action, values, by) {
      const tokens = action === 'tokens' ? tokensIn(Object.values(values).join(' ')) : undefined
      if (tokens) await verify({ ...tokens, apiUrl })
      host.audit(tokens ? 'connected' : 'disconnected', by)
      host.save({ botToken: tokens?.botToken, appToken: tokens?.appToken })
    },
  }
  const check: Check = {
    name: 'Slack',
    async run() {
      const problem = host.problem()
      if (!app) return problem ? { state: 'failed', text: problem } : undefined
      const me = await verify(app)
      if (me.missingScopes.length) return { state: 'failed', text: lacks(me) }
      if (problem) return { state: 'failed', text: problem }
      const text = `The tokens are those of @${me.name} in ${me.teamName}.`
      if (host.owners.on('slack').length) return { state: 'ok', text }
      const fix = 'Run postern pair, and send the app its line with ! in place of the slash.'
      return { state: 'note', text: `${text} It has no owner yet.`, fix }
    },
  }
  return { step, check }
}

/** People paste tokens with their quotes, or each into the other's field. */
function tokensIn(pasted: string): Omit<App, 'apiUrl'> {
  const botToken = /xoxb-[\w-]+/.exec(pasted)?.[0]
  const appToken = /xapp-[\w-]+/.exec(pasted)?.[0]
  if (botToken && appToken) return { botToken, appToken }
  const missing = botToken ? 'app-level token begins with xapp-' : 'bot token begins with xoxb-'
  throw new Refusal('invalid', `The ${missing}, and neither of these does.`)
}

function lacks({ missingScopes }: Identity): string {
  return `The app lacks ${missingScopes.join(', ')}. Add that under OAuth & Permissions, and install it again.`
}
