import { SendError, type Live, type Place, type Streaming } from '../../gateway/api.ts'
import { nextStep, type Progress, type Step } from './chunks.ts'
import type { Client } from './client.ts'
import { declined, waitOf } from './errors.ts'

/** Slack closes a stream after about five minutes, however busy it is. */
const ROLL_OVER_MS = 4 * 60_000
const CLOSED = ['message_not_in_streaming_state', 'stopped_by_user', 'message_not_found']

/** A stretch of a turn as streamed messages: one, unless it grows too long or too old. */
export class Streams implements Streaming {
  readonly keeps = true
  /** What Slack accepted during a `show` that then failed, and so returned no state. */
  private readonly unsaved = new Map<string, Progress>()

  constructor(private readonly client: Client) {}

  offeredIn(place: Place): boolean {
    return place.thread !== undefined
  }

  async show(to: Place, live: Live, state = '{"sent":0,"tasks":{}}'): Promise<string> {
    const key = `${to.room}:${to.thread}:${live.id}`
    let progress = this.unsaved.get(key) ?? (JSON.parse(state) as Progress)
    this.unsaved.delete(key)
    try {
      for (let next; (next = await this.advance(to, live, progress));) progress = next
    } catch (error) {
      const begun = progress.sent > 0 || Object.keys(progress.tasks).length > 0
      // Rather than keep the first words waiting, let the gateway show them by edits.
      if (!begun && error instanceof SendError)
        throw new SendError(error.message, undefined, { alone: true })
      if (!declined(error)) this.unsaved.set(key, progress)
      throw error
    }
    return JSON.stringify(progress)
  }

  /** Makes one call. Nothing once Slack has all that it can be given. */
  private async advance(to: Place, live: Live, progress: Progress): Promise<Progress | undefined> {
    const step = nextStep(live, progress)
    const { open } = progress
    if (!open) return step.chunks.length ? step.after(await this.start(to, live, step)) : undefined

    const message = { channel: to.room, ts: open.ts }
    const ending = live.done || step.full || Date.now() - open.at > ROLL_OVER_MS
    const chunks = step.chunks.length ? step.chunks : undefined
    if (!ending && !chunks) return undefined
    try {
      if (ending && (await this.stop(message, chunks, live.done)))
        return { ...step.after(open.ts), open: undefined }
      const urgency = ending ? 'urgent' : 'routine'
      await this.client.call('chat.appendStream', { ...message, chunks }, urgency)
      return step.after(open.ts)
    } catch (error) {
      if (declined(error, 'msg_too_long')) {
        await this.client.call('chat.stopStream', message).catch(() => undefined)
      } else if (!declined(error, ...CLOSED)) throw error
      return { ...progress, open: undefined }
    }
  }

  /** False if the chunks should be appended instead: stops are scarce, and words need not wait. */
  private async stop(
    message: { channel: string; ts: string },
    chunks: Step['chunks'] | undefined,
    done: boolean,
  ): Promise<boolean> {
    const session_status = done ? undefined : 'processing'
    try {
      await this.client.call('chat.stopStream', { ...message, chunks, session_status })
      return true
    } catch (error) {
      if (chunks && waitOf(error) !== undefined) return false
      throw error
    }
  }

  private async start(to: Place, { forPerson }: Live, { chunks }: Step): Promise<string> {
    if (!to.private && !forPerson) throw new SendError('A stream in a channel needs a recipient.')
    const recipient = to.private
      ? {}
      : { recipient_user_id: forPerson, recipient_team_id: await this.client.team() }
    const started = await this.client.call('chat.startStream', {
      channel: to.room,
      thread_ts: to.thread ?? '',
      task_display_mode: 'plan',
      chunks,
      ...recipient,
    })
    return started.ts ?? ''
  }
}
