import type { Devices } from '../../access/devices.ts'
import { MEMBER_INVITE_HOURS, ROLE_WORDS, type Invites } from '../../access/invites.ts'
import { Refusal } from '../../errors.ts'
import type { Command } from './contract.ts'
import { requirePrivateOwner } from './private.ts'

/** /web and /invite, whose replies are keys and so are never given in a group. */
export function sharingCommands(devices: Devices, invites: Invites, url: () => string): Command[] {
  return [
    {
      name: 'web',
      summary: 'Open this chat in the browser',
      run(call) {
        const page = `/chats/${call.chat()}`
        if (!call.place?.private || call.person.role !== 'owner') {
          const how = call.place
            ? '\nIt opens in an owner’s browser. For a link that signs in, an owner sends /web in private.'
            : ''
          return call.reply(url() + page + how)
        }
        const link = `${url()}/sign-in?next=${page}#${devices.newCode(call.person)}`
        const local = /^http:\/\/(localhost|127\.|\[::1])/.test(link)
        const reach = local
          ? ' It opens only on the machine where Postern runs, until there is a /tunnel or POSTERN_PUBLIC_URL is set.'
          : ''
        call.reply(`${link}\nThis signs a browser in as an owner, once, within 10 minutes.${reach}`)
      },
    },
    {
      name: 'invite',
      usage: '[approver]',
      summary: 'Get a one-time code that makes someone a member',
      run(call) {
        const { args, reply } = call
        requirePrivateOwner(call, 'invite people', 'Ask for a code in private.')
        if (!/^(approver|member|)$/i.test(args))
          throw new Refusal('invalid', 'Say /invite, or /invite approver.')
        const approves = /^approver$/i.test(args)
        const role = ROLE_WORDS[approves ? 'approver' : 'member']
        reply(
          `Whoever sends me this in private, within ${MEMBER_INVITE_HOURS} hours, becomes ${role}:\n\n/pair ${invites.forMember(approves)}`,
        )
      },
    },
  ]
}
