import { stripVTControlCharacters } from 'node:util'

const KEPT_CHARS = 4000
/** Enough to build a runtime from its source. */
const LONGEST_MINUTES = 60

/** One order that is being carried out. */
export class Job {
  readonly cancelled = new AbortController()
  readonly signal: AbortSignal
  /** The end of what has been printed. */
  output = ''
  private readonly timeout = AbortSignal.timeout(LONGEST_MINUTES * 60_000)

  constructor(
    readonly name: string,
    stopped: AbortSignal,
    private readonly onChange: () => void,
  ) {
    this.signal = AbortSignal.any([stopped, this.cancelled.signal, this.timeout])
  }

  print(text: string): void {
    this.show(this.output + stripVTControlCharacters(text).replace(/\r\n?/g, '\n'))
  }

  /** Replaces all that was printed. */
  show(text: string): void {
    this.output = text.slice(-KEPT_CHARS).toWellFormed()
    this.onChange()
  }

  throwIfEnded(): void {
    if (this.timeout.aborted) throw new Error(`It took over ${LONGEST_MINUTES} minutes.`)
    this.signal.throwIfAborted()
  }
}
