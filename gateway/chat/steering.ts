import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../agent/session.ts'
import type { Log } from '../log.ts'
import type { Prompt, Queue } from './queue.ts'

export function isAgentCommand(text: string): boolean {
  return /^\/[\w-]+(\s|$)/.test(text)
}

/**
 * Hands waiting prompts to a running turn, in order. A prompt stays in the queue until the agent
 * says that it has read it, so one that the turn never reached simply runs next.
 */
export class Steering {
  private readonly offered = new Map<string, Prompt>()
  private offering?: Promise<void>
  private open: boolean

  constructor(
    private readonly chat: string,
    private readonly session: Session,
    private readonly queue: Queue,
    private readonly log: Log,
  ) {
    this.open = session.canSteer
  }

  offer(): void {
    this.offering = (this.offering ?? Promise.resolve()).then(() => this.offerAll())
  }

  /** The agent has read this one. Returns it, unless it has been withdrawn meanwhile. */
  read(id: string): Prompt | undefined {
    const prompt = this.stillWaiting().find((each) => String(each.id) === id)
    if (prompt) this.queue.mark(prompt, 'joined')
    return prompt
  }

  /** Offers no more. */
  close(): void {
    this.open = false
  }

  /** At the end of the turn. */
  takeBack(): void {
    this.close()
    for (const prompt of this.stillWaiting()) this.queue.mark(prompt, 'queued')
    this.offered.clear()
  }

  private async offerAll(): Promise<void> {
    while (this.open) {
      const prompt = this.queue
        .waiting(this.chat)
        .find(({ id, later }) => !later && !this.offered.has(String(id)))
      if (!prompt) return
      if (prompt.readyAt > Date.now()) {
        await sleep(prompt.readyAt - Date.now())
        continue
      }
      // Files, and an agent's own commands, can come only at the start of a turn.
      if (prompt.files.length || isAgentCommand(prompt.text)) return
      this.offered.set(String(prompt.id), prompt)
      this.queue.mark(prompt, 'steering')
      const taken = await this.session
        .steer(String(prompt.id), prompt.text)
        .catch((error: unknown) => {
          this.log.debug({ err: error }, 'A message could not join the turn')
          return false
        })
      if (taken || !this.open) continue
      // Later prompts must not overtake this one.
      this.close()
      if (this.stillWaiting().some(({ id }) => id === prompt.id)) this.queue.mark(prompt, 'queued')
      this.offered.delete(String(prompt.id))
    }
  }

  private stillWaiting(): Prompt[] {
    return this.queue.waiting(this.chat).filter(({ id }) => this.offered.has(String(id)))
  }
}
