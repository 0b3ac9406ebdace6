import { extname } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Params } from './contract.ts'

/** A file in the workspace that came with a prompt. A large one has no `content`. */
export interface Attached {
  path: string
  content?: Buffer
}

/** About 5 MiB once it is base64, which is as much as agents take safely in one message. */
const INLINE_BYTES = 3_750_000
const INLINE_FILES = 5

/** By their first bytes, because a name or a declared type can be wrong. */
const IMAGES: [string, RegExp][] = [
  ['image/png', /^89504e47/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
]
/** Those that an agent cannot simply read as text. */
const DOCUMENTS: Record<string, string | undefined> = {
  '.pdf': 'application/pdf',
  '.doc': 'application/msword',
  '.docx': 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  '.xls': 'application/vnd.ms-excel',
  '.xlsx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
}

/** Each file is named by its path. Images and documents also go whole, if the agent takes them. */
export function blocksOf(texts: string[], attached: Attached[], takes: Params): Params[] {
  let room = INLINE_BYTES
  const whole = attached.flatMap((file) => {
    const block =
      file.content && file.content.length <= room && inline(file.path, file.content, takes)
    if (block) room -= file.content?.length ?? 0
    return block ? [block] : []
  })
  const paths = attached.map(({ path }) => `Attached file: ${path}`).join('\n')
  const words = [paths, ...texts]
    .filter((text) => text.trim())
    .map((text) => ({ type: 'text', text }))
  return [...whole.slice(0, INLINE_FILES), ...words]
}

function inline(path: string, content: Buffer, takes: Params): Params | undefined {
  const [image] = IMAGES.find(([, start]) => start.test(content.toString('hex', 0, 12))) ?? []
  if (image && takes.image === true)
    return { type: 'image', mimeType: image, data: content.toString('base64') }
  const mimeType = DOCUMENTS[extname(path).toLowerCase()]
  if (!mimeType || takes.embeddedContext !== true) return undefined
  const resource = { uri: pathToFileURL(path).href, mimeType, blob: content.toString('base64') }
  return { type: 'resource', resource }
}
