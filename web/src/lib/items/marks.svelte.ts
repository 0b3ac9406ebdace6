import { SvelteMap } from 'svelte/reactivity'
import { api } from '../api.ts'
import { messageOf } from '../request.ts'
import type { Card } from '../gateway.ts'

/** Which files of a review are to be kept. A tick shows at once, before the card comes again. */
export class Marks {
  error = $state('')
  private readonly unconfirmed = new SvelteMap<number, boolean>()
  /** One request at a time, or two presses on one box could arrive in the wrong order. */
  private sending: Promise<unknown> = Promise.resolve()

  constructor(private readonly card: () => Card) {}

  keeps(position: number): boolean {
    return this.unconfirmed.get(position) ?? this.card().files?.[position]?.keep ?? true
  }

  discarded(): number[] {
    return [...(this.card().files ?? []).keys()].filter((position) => !this.keeps(position))
  }

  set(position: number, keep: boolean): void {
    this.error = ''
    this.unconfirmed.set(position, keep)
    this.sending = this.sending
      .then(() => api.mark(this.card().id, position, keep))
      .catch((error: unknown) => {
        this.unconfirmed.delete(position)
        this.error = messageOf(error)
      })
  }

  /** Lets go of the ticks that the card now has too, so that another screen can change them. */
  confirm(files: { keep: boolean }[]): void {
    for (const [position, keep] of this.unconfirmed) {
      if (files[position]?.keep === keep) this.unconfirmed.delete(position)
    }
  }
}
