// Reads stdin a piece at a time, so that only one file is in memory at once.
import { readSync } from 'node:fs'

let held = Buffer.alloc(0)

function refill(): boolean {
  const chunk = Buffer.allocUnsafe(64 * 1024)
  held = chunk.subarray(0, readSync(0, chunk))
  return held.length > 0
}

/** Waits until there is more, or the input has ended. */
export function hasInput(): boolean {
  return held.length > 0 || refill()
}

/** `end` says how much of a chunk completes the piece, or -1 if more is needed. */
function read(end: (chunk: Buffer, soFar: number) => number): Buffer {
  const chunks: Buffer[] = []
  for (let soFar = 0; ;) {
    const length = end(held, soFar)
    chunks.push(length < 0 ? held : held.subarray(0, length))
    soFar += held.length
    if (length >= 0) {
      held = held.subarray(length)
      return Buffer.concat(chunks)
    }
    if (!refill()) throw new Error('its input ended early')
  }
}

export function readLine(): string {
  return read((chunk) => chunk.indexOf('\n') + 1 || -1).toString()
}

export function readBytes(count: number): Buffer {
  return read((chunk, soFar) => (soFar + chunk.length < count ? -1 : count - soFar))
}
