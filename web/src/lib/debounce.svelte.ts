/**
 * Acts on a value at once, and again whenever it has changed and then rested for `pauseMs`.
 * The signal tells of the next change.
 */
export function debounce<Value>(
  read: () => Value,
  act: (value: Value, signal: AbortSignal) => unknown,
  pauseMs: number,
): void {
  let waitMs = 0
  $effect(() => {
    const value = read()
    const attempt = new AbortController()
    const timer = setTimeout(() => act(value, attempt.signal), waitMs)
    waitMs = pauseMs
    return () => {
      clearTimeout(timer)
      attempt.abort()
    }
  })
}
