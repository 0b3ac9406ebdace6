import { createSubscriber } from 'svelte/reactivity'

/** A reactive `Date.now`, which ticks only while something on the page reads it. */
export function clock(everyMs: number): () => number {
  const subscribe = createSubscriber((update) => {
    const timer = setInterval(update, everyMs)
    return () => clearInterval(timer)
  })
  return () => {
    subscribe()
    return Date.now()
  }
}

/** One for all that counts seconds, so that a tick costs one frame. */
export const bySecond = clock(1000)
