import { Refusal } from '../errors.ts'
import { size } from '../text.ts'

export function tooLarge(name: string, maxBytes: number): Refusal {
  return new Refusal('too_large', `${name} is larger than ${size(maxBytes)}, which is the limit.`)
}

/** A file's bytes, given up on as soon as there are too many. */
export async function collect(
  name: string,
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<Buffer> {
  const kept: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of chunks) {
    bytes += chunk.length
    if (bytes > maxBytes) throw tooLarge(name, maxBytes)
    kept.push(chunk)
  }
  return Buffer.concat(kept)
}
