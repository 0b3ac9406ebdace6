import { messageOf } from './request.ts'

/** Something read from the gateway. Only the latest request counts, however the answers arrive. */
export class Loaded<Value> {
  value = $state.raw<Value>()
  error = $state('')
  private latest = 0

  /** For a value that came another way. No request that is under way may undo it. */
  set(value: Value): void {
    this.latest++
    this.value = value
    this.error = ''
  }

  async load(read: () => Promise<Value>): Promise<void> {
    const request = ++this.latest
    try {
      const value = await read()
      if (request === this.latest) this.set(value)
    } catch (error) {
      if (request === this.latest) this.error = messageOf(error)
    }
  }
}
