import {
  messageOf,
  Refusal,
  type Action,
  type Check,
  type Host,
  type Step,
  type StepView,
} from '../../gateway/api.ts'

const TOKEN = /\d{3,}:[\w-]{20,}/

/** The set-up page's step and the doctor's check. Both ask Telegram itself about the token. */
export function botSetup(
  host: Host,
  token: string | undefined,
  apiUrl: string,
): { step: Step; check: Check } {
  const usernameOf = async (candidate: string): Promise<string> =>
    (await import('./client.ts')).verify(host, candidate, apiUrl)
  let username: string | undefined

  function tokenActions(): Action[] {
    if (host.isFixed('botToken')) return []
    const fields = [{ name: 'token', label: 'Bot token', secret: true, placeholder: '123456:ABC…' }]
    if (!token) return [{ id: 'token', label: 'Connect', fields, primary: true }]
    const confirm = 'Forget the bot token? Its chats are kept.'
    return [
      { id: 'token', label: 'Use another token', submit: 'Connect', fields },
      { id: 'forget', label: 'Disconnect', confirm },
    ]
  }

  async function view(): Promise<StepView> {
    const actions = tokenActions()
    if (!token) {
      return {
        state: 'todo',
        summary: 'Connect a bot, to steer the agent from Telegram.',
        details: [
          'In Telegram, send /newbot to @BotFather and answer its two questions.',
          'Paste the token that it gives you.',
        ],
        actions,
      }
    }
    try {
      username ??= await usernameOf(token)
    } catch (error) {
      return { state: 'problem', summary: messageOf(error), actions }
    }
    const owners = host.owners.on('telegram')
    const problem = host.problem()
    if (problem) return { state: 'problem', summary: problem, actions }
    if (owners.length) {
      return {
        state: 'done',
        summary: `@${username} is listening.`,
        details: [`Owners: ${owners.join(', ')}`],
        actions,
      }
    }
    return {
      state: 'working',
      summary: `@${username} is connected, and has no owner yet.`,
      details: [
        'Open this link, or scan it with your phone, and press Start. Whoever does so becomes an owner.',
      ],
      link: {
        url: `https://t.me/${username}?start=${host.owners.invite()}`,
        label: 'Open in Telegram',
      },
      actions,
    }
  }

  const step: Step = {
    name: 'telegram',
    title: 'Telegram',
    group: 'channel',
    optional: true,
    view,
    async act(action, { token: pasted = '' }, by) {
      // People paste BotFather's whole message, or the token with its quotes.
      const botToken = action === 'token' ? TOKEN.exec(pasted)?.[0] : undefined
      if (action === 'token' && !botToken) {
        throw new Refusal(
          'invalid',
          'That is not a whole bot token, which is digits, a colon and letters.',
        )
      }
      if (botToken) await usernameOf(botToken)
      host.audit(botToken ? 'connected' : 'disconnected', by)
      host.save({ botToken })
    },
  }
  const check: Check = {
    name: 'Telegram',
    async run() {
      if (!token) return undefined
      const text = `The token is that of @${await usernameOf(token)}.`
      if (host.owners.on('telegram').length) return { state: 'ok', text }
      return { state: 'note', text: `${text} It has no owner yet.`, fix: 'Run postern pair.' }
    },
  }
  return { step, check }
}
