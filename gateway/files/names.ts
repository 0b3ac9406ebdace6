import { extname } from 'node:path'

const NAME_BYTES = 120

/** A sender's name for a file, as one that means nothing to a shell or a file system. */
export function safeName(given: string): string {
  const last = given.split(/[/\\]/).at(-1) ?? ''
  const clean =
    last
      .normalize()
      .replace(/[^\p{L}\p{N}\p{M}._-]+/gu, '_')
      .replace(/^(-|\.(?=[.-]|$))+/, '') || 'file'
  const ending = /^\.\w{1,10}$/.test(extname(clean)) ? extname(clean) : ''
  const stem = clean.slice(0, clean.length - ending.length)
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(NAME_BYTES))
  return stem.slice(0, read) + ending
}
