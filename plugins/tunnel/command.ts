import { Refusal, requirePrivateOwner, type Command, type Host } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'

export function tunnelCommand(host: Host, desk: Desk): Command {
  return {
    name: 'tunnel',
    usage: '[name | off]',
    summary: 'Show, start or stop the tunnel to the web app',
    run(call) {
      const { person, place, reply } = call
      requirePrivateOwner(call, 'use the tunnel')
      const wanted = call.args.toLowerCase()
      const all = host.items('tunnel')
      // A token is never asked for in a chat, which would keep it.
      const ready = all.filter(({ fields = [] }) => fields.every(({ optional }) => optional))
      const words = desk.words()
      if (!wanted) {
        if (words) return reply(words, [{ label: 'Stop it', command: '/tunnel off' }])
        const picks = ready.map(({ name, label }) => ({ label, command: `/tunnel ${name}` }))
        return reply('No tunnel is on. One lets anyone reach the web app’s sign-in page.', picks)
      }
      if (wanted === 'off' || wanted === 'stop') {
        desk.stop(person)
        return reply('The tunnel is off.')
      }

      const tunnel = all.find(({ name }) => name === wanted)
      if (!tunnel) {
        const names = all.map(({ name }) => name).join(', ')
        throw new Refusal('invalid', `Say /tunnel with one of: ${names}, off.`)
      }
      if (!ready.includes(tunnel))
        throw new Refusal('conflict', `${tunnel.label} has to be started on the set-up page first.`)
      if (words && wanted === desk.provider && desk.view()?.state === 'done') return reply(words)
      desk.start(tunnel, person)
      const where = place ? 'Its address follows.' : 'The set-up page shows its address.'
      reply(`${tunnel.label} is starting. ${where}`)
    },
  }
}
