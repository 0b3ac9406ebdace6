import { on } from 'svelte/events'

/**
 * Reads what the gateway does not announce, again and again while the page is seen and `isWanted`.
 * The first reading is the caller's. Each waits for the last, which on a slow line it would outdate.
 */
export function poll(read: () => unknown, everyMs: number, isWanted = (): boolean => true): void {
  const wanted = $derived(isWanted())
  let isReading = false

  async function look(): Promise<void> {
    if (isReading || document.hidden) return
    isReading = true
    await Promise.try(read).finally(() => (isReading = false))
  }

  $effect(() => {
    if (!wanted) return undefined
    const timer = setInterval(() => void look(), everyMs)
    const off = on(document, 'visibilitychange', () => void look())
    return () => {
      clearInterval(timer)
      off()
    }
  })
}
