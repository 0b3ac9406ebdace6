import { text } from 'node:stream/consumers'
import { download, fetchBytes } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { pickRelease, type Release } from './manifest.ts'

const MANIFEST_BYTES = 2 ** 20
/** The largest release so far was over 500 MB. */
const ARCHIVE_BYTES = 2 ** 31

/** Only the latest release has a manifest. */
export async function latestRelease(context: Context, signal: AbortSignal): Promise<Release> {
  const { stallSeconds } = context.settings
  const transfer = { maxBytes: MANIFEST_BYTES, stallSeconds, signal }
  return pickRelease(await text(fetchBytes(urlOf(context, 'latest/manifest.json'), transfer)))
}

/** Throws unless `file` then holds just what the manifest names. */
export function downloadRelease(
  context: Context,
  { path, sha256 }: Release,
  file: string,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<void> {
  const { stallSeconds } = context.settings
  const transfer = { maxBytes: ARCHIVE_BYTES, stallSeconds, signal, onProgress }
  return download(urlOf(context, path), file, { sha256, whose: 'the manifest’s' }, transfer)
}

function urlOf({ settings }: Context, path: string): URL {
  return new URL(path, settings.downloadUrl.replace(/\/?$/, '/'))
}
