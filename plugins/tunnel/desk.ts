import { messageOf, type Author, type Host, type StepView, type Tunnel } from '../../gateway/api.ts'
import { Herald } from './herald.ts'
import { Supervisor, type Destination, type Status } from './supervisor.ts'

const HOW_TO_PAIR =
  'A new browser there shows a code. Confirm it on the Devices page, or with /pair and the code.'
const INSTEAD =
  'Or run this on the host, with the port that Postern has there, and give its address on the set-up page or in POSTERN_PUBLIC_URL:'

/** Starts and stops the tunnel, and says how it stands, for the page, the command and the doctor. */
export class Desk {
  private readonly herald: Herald
  private readonly supervisor?: Supervisor

  constructor(
    private readonly host: Host,
    /** The name of the tunnel that is on. */
    readonly provider: string | undefined,
  ) {
    this.herald = new Herald(host)
    if (!provider) return
    const app: Destination = {
      local: () => host.address.local() ?? '',
      signal: host.signal,
      publish: (...address) => host.address.publish(...address),
    }
    this.supervisor = new Supervisor(host, provider, app, (status) => {
      this.announce(status).catch((error: unknown) =>
        host.log.warn(`The owners were not told of the tunnel: ${messageOf(error)}`),
      )
    })
    void this.supervisor.run()
  }

  start(tunnel: Tunnel, by: Author, values?: Record<string, string | undefined>): void {
    // First, since a change of settings ends this run of the plugin and closes its tables.
    this.herald.forget()
    if (values) tunnel.configure?.(values)
    if (tunnel.name !== this.provider) this.host.save({ provider: tunnel.name })
    this.host.audit('started', by, { provider: tunnel.name })
    this.supervisor?.retry()
  }

  stop(by: Author): void {
    this.host.save({ provider: undefined })
    this.host.audit('stopped', by)
  }

  /** Nothing while it is off. */
  view(): StepView | undefined {
    if (!this.supervisor) return undefined
    const { status, tunnel } = this.supervisor
    const label = tunnel?.label ?? 'The tunnel'
    const command = tunnel?.onHost(this.host.address.local() ?? '')
    const trouble = (summary: string): StepView => ({
      state: 'problem',
      summary,
      details: [`Postern keeps trying.${command ? ` ${INSTEAD}` : ''}`],
      command,
    })
    switch (status.state) {
      case 'fetching':
        return {
          state: 'working',
          summary: `${label} is being fetched.`,
          progress: status.progress,
        }
      case 'connecting': {
        const details = status.cause ? [status.cause] : []
        return { state: 'working', summary: `${label} is connecting.`, details }
      }
      case 'up':
        return { state: 'done', summary: `${label} is open.`, ...reachedAt(status.url) }
      case 'down':
        return trouble(`${label} is cut off: ${status.cause}`)
      case 'failed':
        return trouble(`${label} failed: ${status.cause}`)
    }
  }

  /** The view, for a chat. */
  words(): string | undefined {
    const view = this.view()
    if (!view) return undefined
    const { summary, link, details, command } = view
    return [summary, link?.url, details, command].flat().filter(Boolean).join('\n')
  }

  private async announce(status: Status): Promise<void> {
    const { state, summary } = this.view() ?? {}
    const words = this.words() ?? ''
    this.host.report(state === 'problem' ? summary : undefined)
    if (status.state === 'failed' && !status.wasUp) this.herald.failure(words)
    if (status.state !== 'up') return
    this.host.log.info(`The tunnel is open at ${status.url}`)
    await this.herald.address(status.url, words)
  }
}

export function reachedAt(url: string): Pick<StepView, 'link' | 'details'> {
  return { link: { url, label: 'Open this address' }, details: [HOW_TO_PAIR] }
}
