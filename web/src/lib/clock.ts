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
