import { SvelteMap } from 'svelte/reactivity'
import { api } from '../api.ts'
import { isStatus, messageOf } from '../request.ts'
import type { Answer, WaitingCard } from '../gateway.ts'

/** The open cards, and those that were answered on this page, which stay with their verdicts. */
export class Listed {
  private readonly pressed = new SvelteMap<string, WaitingCard>()

  /** The oldest first. */
  among(open: WaitingCard[]): WaitingCard[] {
    const byId = new Map([...open.map((card) => [card.id, card] as const), ...this.pressed])
    return [...byId.values()].sort((a, b) => a.raisedAt - b.raisedAt)
  }

  async answer(card: WaitingCard, given: Answer): Promise<void> {
    // The socket may say that the card has closed before this request is answered.
    this.pressed.set(card.id, card)
    try {
      const outcome = await api.answer(card.id, given)
      this.pressed.set(card.id, { ...card, ...outcome, state: 'answered' })
    } catch (error) {
      if (!isStatus(error, 409)) {
        this.pressed.delete(card.id)
        throw error
      }
      this.pressed.set(card.id, { ...card, state: 'withdrawn', verdict: messageOf(error) })
    }
  }
}
