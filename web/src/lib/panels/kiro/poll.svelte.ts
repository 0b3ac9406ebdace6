const POLL_MS = 1500

/** Reads again and again while Kiro is at something that it does not announce. */
export function pollWhile(isAtWork: () => boolean, read: () => Promise<unknown>): void {
  const isWanted = $derived(isAtWork())
  $effect(() => {
    if (!isWanted) return undefined
    let isReading = false
    const timer = setInterval(() => {
      if (isReading || document.hidden) return
      isReading = true
      void read().finally(() => (isReading = false))
    }, POLL_MS)
    return () => clearInterval(timer)
  })
}
