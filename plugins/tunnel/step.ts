import type { Action, Host, Step, StepView } from '../../gateway/api.ts'
import { reachedAt, type Desk } from './desk.ts'
import { originOf } from './settings.ts'

const STOP: Action = {
  id: 'stop',
  label: 'Stop',
  confirm: 'Stop the tunnel? Every browser that uses it is cut off, this one too if it does.',
}

export function tunnelStep(host: Host, desk: Desk): Step {
  const isFixed = host.isFixed('provider')

  function offView(): StepView {
    const url = host.address.outside()
    if (url?.startsWith('https:'))
      return { state: 'done', summary: 'Postern is reached through the host.', ...reachedAt(url) }
    return {
      state: 'todo',
      summary: 'Start a tunnel, to open this app on your phone.',
      details: ['Anyone can then reach the sign-in page. Only browsers that you pair get past it.'],
    }
  }

  function choices(): StepView['rows'] {
    const tunnels = host.items('tunnel').filter(({ name }) => !isFixed || name === desk.provider)
    const rows = tunnels.map(({ name, label, about, fields }) => {
      const verb = name === desk.provider ? 'Try again' : 'Start'
      const action = { id: `start ${name}`, label: verb, fields }
      return { title: label, text: about, actions: [action] }
    })
    const fields = [{ name: 'url', label: 'Its address', placeholder: 'postern.example.com' }]
    const onHost = {
      title: 'A tunnel on the host',
      text: 'One that you run yourself, such as Tailscale Serve. Use this behind a proxy.',
      actions: [
        { id: 'address', label: 'Give its address', submit: 'Save', fields },
        ...(!desk.provider && host.address.outside() ? [{ id: 'forget', label: 'Forget' }] : []),
      ],
    }
    return [...rows, onHost]
  }

  return {
    name: 'tunnel',
    title: 'Tunnel',
    group: 'channel',
    optional: true,
    view() {
      const view = desk.view()
      if (!view) return { ...offView(), rows: choices() }
      const rows = view.state === 'problem' ? choices() : undefined
      return { ...view, rows, actions: isFixed ? [] : [STOP] }
    },
    act(action, values, by) {
      const tunnel = host.items('tunnel').find(({ name }) => action === `start ${name}`)
      if (tunnel) return desk.start(tunnel, by, values)
      if (action !== 'stop') {
        const url = values.url && originOf(values.url)
        host.address.save(url)
        host.audit('address', by, { url })
      }
      if (desk.provider && !isFixed) desk.stop(by)
    },
  }
}
