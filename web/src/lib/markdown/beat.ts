/** While text streams, more of it comes within this time. */
const PAUSE_MS = 300

let waiting: PromiseWithResolvers<void> | undefined
let timer: ReturnType<typeof setTimeout> | undefined

/** Says that streamed text is being drawn, and about how long the page will then rest. */
export function beat(restMs: number): void {
  waiting?.resolve()
  waiting = Promise.withResolvers()
  clearTimeout(timer)
  timer = setTimeout(() => {
    waiting?.resolve()
    waiting = undefined
  }, restMs + PAUSE_MS)
}

/** Waits until streamed text is next drawn, so that a change shares its frame and costs no other. */
export async function nextBeat(): Promise<void> {
  await waiting?.promise
}
