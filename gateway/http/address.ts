import type { Settings } from '../settings/settings.ts'

/** The addresses under which the gateway is reached from outside. */
export class Address {
  private readonly published = new Set<URL>()

  constructor(private readonly settings: Settings) {}

  /** The one from the settings comes first. */
  outside(): URL[] {
    const { publicUrl } = this.settings.core
    return [...(publicUrl ? [new URL(publicUrl)] : []), ...this.published]
  }

  /** Answers under a tunnel's address too, until the returned function is called. */
  publish(url: string): () => void {
    const address = new URL(url)
    this.published.add(address)
    return () => this.published.delete(address)
  }
}
