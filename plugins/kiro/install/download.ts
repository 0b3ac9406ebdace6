import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import type { Context } from '../context.ts'
import { pickRelease, type Release } from './manifest.ts'

const MANIFEST_BYTES = 2 ** 20
/** The largest release so far was over 500 MB. */
const ARCHIVE_BYTES = 2 ** 31

type OnProgress = (share: number) => void

/** Only the latest release has a manifest. */
export async function latestRelease(context: Context, signal: AbortSignal): Promise<Release> {
  return pickRelease(
    await text(fetchBytes(context, 'latest/manifest.json', MANIFEST_BYTES, signal)),
  )
}

/** Throws unless `file` then holds just what the manifest names. */
export async function download(
  context: Context,
  release: Release,
  file: string,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<void> {
  const hash = createHash('sha256')
  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (const bytes of fetchBytes(
      context,
      release.path,
      ARCHIVE_BYTES,
      signal,
      onProgress,
    )) {
      hash.update(bytes)
      yield bytes
    }
  }
  await pipeline(hashed, createWriteStream(file))
  if (hash.digest('hex') !== release.sha256) {
    throw new Error('The download does not match the manifest’s SHA-256, and was thrown away.')
  }
}

async function* fetchBytes(
  { host, settings }: Context,
  path: string,
  limit: number,
  stopping: AbortSignal,
  onProgress?: OnProgress,
): AsyncIterable<Uint8Array> {
  const url = new URL(path, settings.downloadUrl.replace(/\/?$/, '/'))
  const request = new AbortController()
  const signal = AbortSignal.any([stopping, request.signal])
  const giveUp = (cause: string): void => request.abort(new Error(`${url.host} ${cause}.`))
  const { stallSeconds } = settings
  const stall = setTimeout(giveUp, stallSeconds * 1000, `sent nothing for ${stallSeconds} s`)
  let received: number | undefined
  try {
    const response = await host.fetch(url, { signal })
    if (!response.ok) throw new Error(`${url.host} answered ${response.status} for ${path}.`)
    const total = Number(response.headers.get('content-length'))
    received = 0
    for await (const bytes of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      stall.refresh()
      received += bytes.length
      if (Math.max(received, total) > limit)
        giveUp(`offers over ${limit / 2 ** 20} MiB for ${path}`)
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
