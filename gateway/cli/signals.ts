import type { Gateway } from '../main.ts'

/** Within the 30 s that the chart and compose.yaml allow. */
const STOP_MS = 25_000
/** One Ctrl-C can arrive twice: from the terminal, and from a parent that passes it on. */
const ECHO_MS = 1000

/** The first signal stops the gateway in good order. Another, or the time limit, ends it at once. */
export function stopOnSignal(gateway: Gateway): void {
  let firstAt: number | undefined
  function abandon(cause: string): never {
    console.error(`postern: ${cause}, so it ends now. The next start takes up what is left.`)
    gateway.abandon()
    process.exit(1)
  }
  function stop(): void {
    if (firstAt === undefined) {
      firstAt = performance.now()
      setTimeout(abandon, STOP_MS, `Stopping has taken ${STOP_MS / 1000} s`)
      void gateway.close().then(() => process.exit(0))
      console.log('Postern is stopping. A second signal ends it at once.')
    } else if (performance.now() - firstAt > ECHO_MS) abandon('It was told to stop again')
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
}
