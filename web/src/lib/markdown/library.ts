/** Loading counts too, so this allows for a slow connection. */
const LONGEST_S = 20
const NOT_LOADED = 'its library could not be loaded.'

/** What a worker made of a request, or why it could not, as the end of a sentence. */
export type Outcome<Result> =
  { result: Result; problem?: never } | { result?: never; problem: string }

/** A heavy library in a worker, which starts on first use and is ended if it takes too long. */
export class Library<Request, Result> {
  private worker?: Worker
  private queue: Promise<unknown> = Promise.resolve()

  constructor(private readonly start: () => Worker) {}

  /** Takes requests in turn. One that is no longer wanted when its turn comes gives nothing. */
  ask(request: Request, isWanted: () => boolean): Promise<Outcome<Result> | undefined> {
    const outcome = this.queue.then(() => (isWanted() ? this.run(request) : undefined))
    this.queue = outcome
    return outcome
  }

  private run(request: Request): Promise<Outcome<Result>> {
    const { promise, resolve } = Promise.withResolvers<Outcome<Result>>()
    const worker = (this.worker ??= this.start())
    // A worker remembers a failed import, so the next request gets a new one.
    const end = (problem: string): void => {
      worker.terminate()
      this.worker = undefined
      resolve({ problem })
    }
    const timer = setTimeout(end, LONGEST_S * 1000, `it took more than ${LONGEST_S} seconds.`)
    worker.onmessage = ({ data }: MessageEvent<Outcome<Result> | null>) =>
      data ? resolve(data) : end(NOT_LOADED)
    worker.onerror = (event) => {
      event.preventDefault()
      end(NOT_LOADED)
    }
    worker.postMessage(request)
    return promise.finally(() => clearTimeout(timer))
  }
}

/** The worker's side. `answer` gives a problem for bad input, and throws if the library is at fault. */
export function serve<Request, Result>(
  answer: (request: Request) => Outcome<Result> | Promise<Outcome<Result>>,
): void {
  self.onmessage = async ({ data }: MessageEvent<Request>) =>
    self.postMessage(await Promise.try(answer, data).catch(() => null))
}
