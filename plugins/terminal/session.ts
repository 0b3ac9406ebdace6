import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Child, TerminalSize } from '../../gateway/api.ts'
import type { Screen } from './screen.ts'
import { Sieve } from './sieve.ts'

/** Drawn at a time, between the gateway's other work. A cut never splits a pair of surrogates. */
const SLICE = /[^]{1,4096}/gu
/** Less than this, drawn quickly, is an echo or a prompt, and earns no rest. */
const [SMALL_CHARS, QUICK_MS] = [1000, 5]
/** So that a flood takes a third of the thread at most. */
const REST_PER_DRAW = 2
const LONGEST_REST_MS = 1000

/** One shell and its screen. It goes at the gateway's pace, and never waits for a viewer. */
export class Session extends EventEmitter<{ output: [text: string]; size: []; end: [] }> {
  constructor(
    private readonly child: Child,
    readonly screen: Screen,
  ) {
    super()
    this.setMaxListeners(0)
    // Keys, and the answers to a program's questions, which must come once however many look on.
    screen.terminal.onData((text) => child.stdin.write(text))
  }

  /** Resolves once the shell has ended. */
  async run(): Promise<void> {
    try {
      await this.draw()
    } finally {
      await this.stop()
      this.emit('end')
    }
  }

  type(text: string): void {
    this.screen.terminal.input(text)
  }

  resize({ cols, rows }: TerminalSize): void {
    this.screen.terminal.resize(cols, rows)
    this.child.resize?.({ cols, rows })
    this.emit('size')
  }

  stop(): Promise<void> {
    return this.child.stop(true)
  }

  private async draw(): Promise<void> {
    const sieve = new Sieve()
    for await (const chunk of this.child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      for (const [slice] of chunk.matchAll(SLICE)) {
        const began = performance.now()
        await this.write(sieve.pass(slice))
        const ms = performance.now() - began
        if (slice.length > SMALL_CHARS || ms > QUICK_MS)
          await sleep(Math.min(ms * REST_PER_DRAW, LONGEST_REST_MS))
      }
    }
  }

  /** Viewers hear of it just as the screen changes, so a new one neither misses nor repeats it. */
  private write(text: string): Promise<void> {
    return new Promise((resolve) => {
      this.screen.terminal.write(text, () => {
        if (text) this.emit('output', text)
        resolve()
      })
    })
  }
}
