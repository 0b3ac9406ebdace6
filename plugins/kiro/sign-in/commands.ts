import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal, requirePrivateOwner, type Call, type Command } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import type { Attempt } from './account.ts'
import { BUILDER_ID, identityCenter } from './methods.ts'

const ADDRESS_MS = 15_000
const CONFIRM_MS = 120_000

export function signInCommands({ account, installer }: Kiro): Command[] {
  let warned: { person: string; at: number } | undefined

  /** Signing in begins by signing out, which a slip must not do to chats that are at work. */
  async function mayReplace(call: Call): Promise<boolean> {
    const isRepeat = warned?.person === call.person.id && Date.now() - warned.at < CONFIRM_MS
    const who = isRepeat || account.watch.expired ? undefined : await account.who()
    warned = undefined
    if (!who || who.isKey) return true
    warned = { person: call.person.id, at: Date.now() }
    call.reply(`Kiro is signed in ${who.words}. To replace that sign-in, send the command again.`)
    return false
  }

  const login: Command = {
    name: 'login',
    usage: '[start URL, region]',
    summary: 'Sign Kiro in, with Builder ID or Identity Center',
    async run(call) {
      requirePrivate(call, 'sign Kiro in')
      const method = methodOf(call.args)
      installer.ensure()
      if (!account.attempt && !(await mayReplace(call))) return
      if (account.attempt) call.reply('A sign-in is already under way. /logout cancels it.')
      await follow(account.attempt ?? account.signIn(method, call.person), call)
    },
  }
  const logout: Command = {
    name: 'logout',
    summary: 'Sign Kiro out, for every chat',
    async run(call) {
      requirePrivate(call, 'sign Kiro out')
      call.reply(await account.signOut(call.person))
    },
  }
  return [login, logout]
}

function requirePrivate(call: Call, act: string): void {
  requirePrivateOwner(call, act, `To ${act}, use a private chat or the set-up page.`)
}

function methodOf(args: string): string[] {
  if (!args) return BUILDER_ID
  const words = args.split(/[\s,]+/)
  if (words.length === 2 && args.includes('.')) return identityCenter(words[0], words[1])
  throw new Refusal(
    'invalid',
    'Send /login for Builder ID, or /login <start URL> <region> for Identity Center. ' +
      'An API key goes on the set-up page: a chat keeps what is sent, so revoke any key sent here.',
  )
}

async function follow({ flow, outcome }: Attempt, call: Call): Promise<void> {
  const slow = sleep(ADDRESS_MS, true, { ref: false })
  const shownOrEnded = Promise.race([flow.deviceShown, outcome])
  if ((await Promise.race([shownOrEnded, slow])) === true) {
    call.reply(`Kiro has given no address yet. /logout cancels. It printed:\n${flow.output}`)
  }
  const first = await shownOrEnded
  if (typeof first === 'string') return call.reply(`${first}\n\n${flow.output}`.trim())
  call.reply(`Open ${first.url}\nConfirm there that the code is ${first.code}.`)
  call.reply(await outcome)
}
