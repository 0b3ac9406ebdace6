import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { outboundFetch } from '../outbound.ts'

export interface Transfer {
  maxBytes: number
  /** How long the server may be silent. */
  stallSeconds: number
  signal: AbortSignal
  /** From 0 to 1. */
  onProgress?: (share: number) => void
}

/** Throws unless `file` then has that checksum. `whose` says where the checksum is from. */
export async function download(
  url: URL,
  file: string,
  checksum: { sha256: string; whose: string },
  transfer: Transfer,
): Promise<void> {
  const hash = createHash('sha256')
  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (const bytes of fetchBytes(url, transfer)) {
      hash.update(bytes)
      yield bytes
    }
  }
  await pipeline(hashed, createWriteStream(file, { flush: true }))
  if (hash.digest('hex') !== checksum.sha256) {
    throw new Error(`The download does not match ${checksum.whose} SHA-256, and was thrown away.`)
  }
}

export async function* fetchBytes(url: URL, transfer: Transfer): AsyncIterable<Uint8Array> {
  const { maxBytes, stallSeconds, onProgress } = transfer
  const name = url.pathname.split('/').at(-1)
  const request = new AbortController()
  const signal = AbortSignal.any([transfer.signal, request.signal])
  const giveUp = (cause: string): void => request.abort(new Error(`${url.host} ${cause}.`))
  const stall = setTimeout(giveUp, stallSeconds * 1000, `sent nothing for ${stallSeconds} s`)
  let received: number | undefined
  try {
    const response = await outboundFetch(url, { signal })
    if (!response.ok) throw new Error(`${url.host} answered ${response.status} for ${name}.`)
    const total = Number(response.headers.get('content-length'))
    received = 0
    for await (const bytes of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      stall.refresh()
      received += bytes.length
      if (Math.max(received, total) > maxBytes)
        giveUp(`offers over ${maxBytes / 2 ** 20} MiB for ${name}`)
      signal.throwIfAborted()
      if (total) onProgress?.(Math.min(received / total, 1))
      yield bytes
    }
  } catch (error) {
    signal.throwIfAborted()
    throw received === undefined ? error : new Error(`The download from ${url.host} was cut off.`)
  } finally {
    clearTimeout(stall)
    request.abort()
  }
}
