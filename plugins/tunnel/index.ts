// Gives the gateway an address on the internet, by whichever `tunnel` item the settings name.
import { definePlugin, type Finding, type Host } from '../../gateway/api.ts'
import { carrier } from './carrier.ts'
import { namedTunnel, quickTunnel } from './cloudflare.ts'
import { tunnelCommand } from './command.ts'
import { Desk } from './desk.ts'
import { ngrokTunnel } from './ngrok.ts'
import { schema, variables } from './settings.ts'
import { tunnelStep } from './step.ts'

export default definePlugin({
  name: 'tunnel',
  settings: schema,
  variables,
  setup(host, settings) {
    host.add('tunnel', quickTunnel)
    host.add('tunnel', namedTunnel(host, settings))
    host.add('tunnel', ngrokTunnel(host, settings))
    const desk = new Desk(host, settings.provider === 'off' ? undefined : settings.provider)
    host.add('carrier', carrier(host, desk.provider))
    host.add('step', tunnelStep(host, desk))
    host.add('command', tunnelCommand(host, desk))
    host.add('check', { name: 'Tunnel', run: async () => check(host, desk) })
  },
})

function check(host: Host, desk: Desk): Finding | undefined {
  const view = desk.view()
  if (!view) return undefined
  if (!host.address.local()) return { state: 'note', text: 'It starts when Postern serves.' }
  const { state, summary, link, details, command } = view
  if (state === 'problem')
    return { state: 'failed', text: summary, fix: [details, command].flat().join(' ') }
  return { state: link ? 'ok' : 'note', text: summary }
}
