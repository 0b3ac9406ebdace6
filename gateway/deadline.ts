/** Whether `work` settles, either way, within `ms`. */
export async function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const timer = setTimeout(resolve, ms, false)
  const settled = (): void => resolve(true)
  work.then(settled, settled)
  return promise.finally(() => clearTimeout(timer))
}

/** How long to wait after this many failures in a row: one second, doubling up to a minute. */
export function backoffMs(failures: number): number {
  return Math.min(1000 * 2 ** (failures - 1), 60_000)
}
