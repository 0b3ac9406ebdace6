import { asObjects, asText, Refusal } from '../../gateway/api.ts'
import type { Host, Params, Tunnel, TunnelNews } from '../../gateway/api.ts'
import { cloudflaredBuilds, SYSTEM } from './builds.ts'
import { parseObject } from './json.ts'
import { tokenFields, tokenIn, type Settings } from './settings.ts'

/** In the box that it draws, so that an error which names Cloudflare's API is not taken for it. */
const QUICK_URL = /^\|\s+(https:\/\/\S+)\s+\|$/
const LOST = /^(Retrying connection|Unregistered tunnel connection|Connection terminated)/
/** A sandbox resolves only allowed names, and may not answer the SRV query that finds these. */
const EDGES = ['region1.v2.argotunnel.com:7844', 'region2.v2.argotunnel.com:7844']

const common = { build: cloudflaredBuilds[SYSTEM], visitorHeader: 'cf-connecting-ip' }

export const quickTunnel: Tunnel = {
  ...common,
  name: 'cloudflare',
  label: 'Cloudflare quick tunnel',
  about: 'No account. The address is new at each start, so browsers pair again.',
  disposable: true,
  program: (local) => cloudflared(['--url', local]),
  reader: () =>
    reader(({ message }) => {
      const [, url] = QUICK_URL.exec(String(message)) ?? []
      return url ? { url } : undefined
    }),
  onHost: (local) => `cloudflared tunnel --url ${local}`,
}

export function namedTunnel(host: Host, settings: Settings): Tunnel {
  const cure = 'Copy it from the tunnel’s page in Cloudflare’s dashboard. It begins with eyJ.'
  return {
    ...common,
    name: 'cloudflare-named',
    label: 'Cloudflare named tunnel',
    about: 'A lasting address. It needs a domain at Cloudflare, and a tunnel from its dashboard.',
    fields: tokenFields(host, settings, 'cloudflareToken', 'The tunnel’s token'),
    configure({ cloudflareToken: pasted }) {
      if (pasted) host.save({ cloudflareToken: tokenIn(pasted, /eyJ[\w+/=-]{20,}/, cure) })
    },
    program() {
      const { cloudflareToken } = settings
      if (!cloudflareToken) throw new Refusal('invalid', 'It has no token. Set TUNNEL_TOKEN.')
      return cloudflared(['run'], { TUNNEL_TOKEN: cloudflareToken })
    },
    reader: (local) =>
      reader(({ message, config }) =>
        message === 'Updated to new configuration' ? routeTo(local, String(config)) : undefined,
      ),
    onHost: () => 'cloudflared tunnel run --token <token>',
  }
}

function cloudflared(args: string[], env = {}): ReturnType<Tunnel['program']> {
  return {
    command: 'cloudflared',
    args: [
      // Its own file, since rules in one that it found by itself would overrule --url.
      ['tunnel', '--config', 'cloudflared.yml', '--metrics', '127.0.0.1:0'],
      // QUIC is UDP, which sandboxes and many offices drop.
      ['--protocol', 'http2', '--output', 'json'],
      process.env.SANDBOX_NAME ? EDGES.flatMap((edge) => ['--edge', edge]) : [],
      args,
    ].flat(),
    env,
    files: { 'cloudflared.yml': 'no-autoupdate: true\n' },
  }
}

/** A named tunnel's routes are kept at Cloudflare, which sends them over whenever they change. */
function routeTo(local: string, config: string): TunnelNews {
  const { host, port } = new URL(local)
  const hosts: unknown[] = [host, `localhost:${port}`]
  const route = asObjects(parseObject(config)?.ingress).find(
    ({ hostname, service }) =>
      /^[\w.-]+$/.test(asText(hostname) ?? '') && hosts.includes(URL.parse(String(service))?.host),
  )
  if (route) return { url: `https://${String(route.hostname)}` }
  return { down: `No hostname of the tunnel leads to ${local}. Add one in Cloudflare’s dashboard.` }
}

/** It is up while it has an address and one of its connections to the edge. */
function reader(
  addressIn: (entry: Params) => TunnelNews | undefined,
): ReturnType<Tunnel['reader']> {
  const connections = new Set<unknown>()
  let address: TunnelNews | undefined
  return (line) => {
    const entry = parseObject(line)
    if (!entry) return connections.size || line.startsWith('See ') ? undefined : { down: line }
    const [message = '', error] = [asText(entry.message), asText(entry.error)]
    // Cloudflare drops a quick tunnel that was away for long, and cloudflared then asks for ever.
    if (error?.startsWith('Unauthorized: Tunnel not found'))
      return { gone: 'Cloudflare no longer has this tunnel.' }
    if (message === 'Registered tunnel connection') connections.add(entry.connIndex)
    const lost = LOST.test(message) && connections.delete(entry.connIndex)
    address = addressIn(entry) ?? address
    if (connections.size) return address
    return lost || error ? { down: error ?? 'The connection was lost.' } : undefined
  }
}
