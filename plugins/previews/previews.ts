import { isDeepStrictEqual } from 'node:util'
import { Refusal, type Author, type Host, type VirtualHost } from '../../gateway/api.ts'
import { ID_LETTERS, mindSocket, Preview, refuse, type Target } from './preview.ts'

const HOSTNAME = new RegExp(String.raw`^([b-z]{${ID_LETTERS}})\.localhost$`)
const SWEEP_MS = 1000
/** Each is a program of its own. */
const MOST_TUNNELS = 3

/** The open previews. They are kept in memory alone, so a restart ends every one with its links. */
export class Previews implements VirtualHost {
  readonly name = 'previews'
  private readonly open = new Map<string, Preview>()
  private sweeping?: NodeJS.Timeout

  constructor(
    private readonly host: Host,
    private readonly idleMs: number,
  ) {
    host.signal.addEventListener('abort', () => this.open.forEach((each) => this.close(each)))
  }

  answersTo(hostname: string): boolean {
    return HOSTNAME.test(hostname)
  }

  serve(...[request, response, upgrading]: Parameters<VirtualHost['serve']>): void {
    const [id = ''] = request.headers.host?.toLowerCase().split('.') ?? []
    const preview = this.open.get(id)
    if (preview) return preview.serve(preview.door, request, response, upgrading)
    if (upgrading) mindSocket(request, response)
    refuse(response, new Refusal('not_found', 'This preview has been closed.'))
  }

  of(chat: string): Preview[] {
    return [...this.open.values()].filter((preview) => preview.chat === chat)
  }

  get(id = ''): Preview {
    const preview = this.open.get(id)
    if (!preview) throw new Refusal('not_found', 'That preview has been closed.')
    return preview
  }

  /** The chat's preview of this target, which is made if there is none. */
  async add(chat: string, target: Target, by: Author): Promise<Preview> {
    const { host } = this
    const workspace = await host.chats.workspace(chat)
    const content =
      'port' in target
        ? new (await import('./dev-server.ts')).DevServer(host.ports(workspace), target.port)
        : new (await import('./document.ts')).Document(workspace, target.path)
    await content.check()
    host.signal.throwIfAborted()
    const earlier = this.of(chat).find((each) => isDeepStrictEqual(each.target, target))
    if (earlier) return earlier
    host.audit('opened', by, { chat, ...target })
    const preview = new Preview(chat, target, content, host.log)
    this.open.set(preview.id, preview)
    this.sweeping ??= setInterval(() => this.sweep(), SWEEP_MS)
    return preview
  }

  startTunnel(preview: Preview, by: Author): void {
    const [carrier] = this.host.items('carrier')
    if (!carrier) throw new Refusal('unavailable', 'The tunnel plugin is not running.')
    const others = [...this.open.values()].filter((each) => each.outlet && each !== preview)
    if (others.length >= MOST_TUNNELS)
      throw new Refusal('too_many', `${MOST_TUNNELS} previews have a tunnel already. Stop one.`)
    this.host.audit('tunnelled', by, { chat: preview.chat, ...preview.target })
    preview.startTunnel(carrier)
  }

  close(preview: Preview): void {
    preview.close()
    this.open.delete(preview.id)
    if (this.open.size) return
    clearInterval(this.sweeping)
    this.sweeping = undefined
  }

  private sweep(): void {
    for (const preview of this.open.values()) {
      try {
        this.host.chats.get(preview.chat)
      } catch {
        this.close(preview)
        continue
      }
      // Asking ends the links whose timers have slept.
      preview.shares()
      preview.stopTunnelIfIdle(this.idleMs)
    }
  }
}
