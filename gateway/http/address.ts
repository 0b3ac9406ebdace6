import type { IncomingMessage } from 'node:http'
import type { Settings } from '../settings/settings.ts'

/** The addresses under which the gateway is reached from outside. */
export class Address {
  /** Each tunnel's, with the header in which it names a visitor. */
  private readonly published = new Map<URL, string | undefined>()

  constructor(private readonly settings: Settings) {}

  /** A tunnel's comes first, since the one in the settings may be only a port on the host. */
  outside(): URL[] {
    const { publicUrl } = this.settings.core
    return [...this.published.keys(), ...(publicUrl ? [new URL(publicUrl)] : [])]
  }

  /** Answers under a tunnel's address too, until the returned function is called. */
  publish(url: string, visitorHeader?: string): () => void {
    const address = new URL(url)
    this.published.set(address, visitorHeader?.toLowerCase())
    return () => this.published.delete(address)
  }

  /**
   * Whom a tunnel says that it carries this request for. No visitor can choose that, but a program
   * on this machine can, so it serves to show and to count visitors, and never to admit one.
   */
  visitorBehind({ headers, socket }: IncomingMessage): string | undefined {
    if (socket.remoteAddress !== socket.localAddress) return undefined
    const name = URL.parse(`http://${headers.host}`)?.hostname
    const [, header] = this.published.entries().find(([url]) => url.hostname === name) ?? []
    return header && headers[header]?.toString().split(',').at(-1)?.trim()
  }
}
