import { messageOf } from './api.ts'

/** Something read from the gateway. Only the latest request counts, however the answers arrive. */
export class Loaded<Value> {
  value = $state.raw<Value>()
  error = $state('')
  private latest = 0

  async load(read: () => Promise<Value>): Promise<void> {
    const request = ++this.latest
    try {
      const value = await read()
      if (request !== this.latest) return
      this.value = value
      this.error = ''
    } catch (error) {
      if (request === this.latest) this.error = messageOf(error)
    }
  }
}
