import { untrack } from 'svelte'
import { on } from 'svelte/events'
import { getFeed } from '../chat/context.ts'

/**
 * Reads a panel's content anew whenever the files may have changed, but not for each word of a turn.
 * `subject` is what the panel shows, and nothing while it is hidden.
 */
export function followChanges(subject: () => unknown, read: () => unknown): void {
  const feed = getFeed()
  const moment = $derived(feed.busy ? 'busy' : feed.transcript?.seq)
  const shown = $derived(subject())
  $effect(() => {
    if (!shown || moment === undefined) return undefined
    untrack(read)
    return on(document, 'visibilitychange', () => document.hidden || read())
  })
}
