import type { Pairing } from '../../access/pairing.ts'
import type { Command } from './contract.ts'
import { requirePrivateOwner } from './private.ts'

/** /pair with a browser's code. One from /invite never gets here, as strangers may send those. */
export function pairCommand(pairing: Pairing): Command {
  return {
    name: 'pair',
    usage: '<code>',
    summary: 'Sign in the browser that shows this code',
    run(call) {
      const { args, person, reply } = call
      requirePrivateOwner(call, 'sign a browser in', 'Send the code in private.')
      const [, confirmed] = /^confirm (\w+)$/.exec(args) ?? []
      if (confirmed) {
        const { name } = pairing.confirm(confirmed, person)
        return reply(`${name} is signed in. The web app’s Devices page can sign it out.`)
      }
      const { id, name, address } = pairing.find(args, person)
      reply(
        `${name}, from ${address}, asks for all of an owner’s rights. Sign it in only if it is in your own hands.`,
        [{ label: 'Sign it in', command: `/pair confirm ${id}` }],
      )
    },
  }
}
