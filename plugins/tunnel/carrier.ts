import type { Carried, Carrier, Host, Tunnel } from '../../gateway/api.ts'
import { quickTunnel } from './cloudflare.ts'
import { Supervisor, type Status } from './supervisor.ts'

/** Runs further tunnels: by the app's own service if that has addresses to spare. */
export function carrier(host: Host, provider: string | undefined): Carrier {
  const service = (): Tunnel =>
    host.items('tunnel').find(({ name, disposable }) => disposable && name === provider) ??
    quickTunnel
  return {
    name: 'tunnel',
    label: () => service().label,
    carry(local, signal, onChange) {
      const to = { local: () => local, signal: AbortSignal.any([signal, host.signal]) }
      return new Supervisor(host, service().name, to, (status) => onChange(carried(status))).run()
    },
  }
}

function carried(status: Status): Carried {
  if (status.state === 'up') return { url: status.url }
  return status.state === 'fetching' ? {} : { problem: status.cause }
}
