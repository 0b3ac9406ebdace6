import { asText, Refusal, type Host, type Tunnel } from '../../gateway/api.ts'
import { ngrokBuilds, SYSTEM } from './builds.ts'
import { parseObject } from './json.ts'
import { originOf, tokenFields, tokenIn, type Settings } from './settings.ts'

/** Its local page would show every request, cookies and all, to any program on this machine. */
const CONFIG = `version: 3
agent:
  web_addr: false
  update_check: false
  remote_management: false
`
/** The free plan refuses to run with these, and a sandbox lets it through without them. */
const NO_PROXY = Object.fromEntries(
  ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'].map((name) => [name, undefined]),
)

export function ngrokTunnel(host: Host, settings: Settings): Tunnel {
  const { ngrokToken, ngrokDomain } = settings
  const url = (): string[] => (ngrokDomain ? ['--url', originOf(ngrokDomain)] : [])
  const domain = { name: 'ngrokDomain', label: 'Domain', optional: true, value: ngrokDomain }
  return {
    name: 'ngrok',
    label: 'ngrok',
    about: 'A lasting address. It needs an account, whose free plan has a monthly allowance.',
    fields: [
      ...tokenFields(host, settings, 'ngrokToken', 'Authtoken'),
      ...(host.isFixed('ngrokDomain') ? [] : [domain]),
    ],
    configure({ ngrokToken: pasted, ngrokDomain: typed }) {
      const cure = 'Copy it from “Your Authtoken” in ngrok’s dashboard.'
      host.save({
        ...(pasted && { ngrokToken: tokenIn(pasted, /\w{20,}/, cure) }),
        ...(!host.isFixed('ngrokDomain') && { ngrokDomain: typed && originOf(typed) }),
      })
    },
    program(local) {
      if (!ngrokToken) throw new Refusal('invalid', 'It has no token. Set NGROK_AUTHTOKEN.')
      const log = ['--log', 'stdout', '--log-format', 'json']
      return {
        command: 'ngrok',
        args: ['http', local, '--config', 'ngrok.yml', '--inspect=false', ...log, ...url()],
        env: { NGROK_AUTHTOKEN: ngrokToken, ...(process.env.SANDBOX_NAME && NO_PROXY) },
        files: { 'ngrok.yml': CONFIG },
      }
    },
    build: ngrokBuilds[SYSTEM],
    reader() {
      let url: string | undefined
      let connected = false
      return (line) => {
        const entry = parseObject(line) ?? {}
        const { msg, lvl, err } = entry
        if (msg === 'started tunnel') url = asText(entry.url)
        if (msg === 'started tunnel' || msg === 'client session established') connected = true
        if (msg === 'failed to reconnect session' || lvl === 'crit') connected = false
        if (connected) return url ? { url } : undefined
        return lvl === 'eror' || lvl === 'crit' ? { down: String(err ?? msg) } : undefined
      }
    },
    visitorHeader: 'x-forwarded-for',
    onHost: (local) => `ngrok http ${local}`,
  }
}
