import { ApiError, badRequest } from './errors.ts'

const DOWNLOAD_BYTES = 20 * 2 ** 20

/** The files that people have sent. As in Telegram, only the message knows a name or a type. */
export class Files {
  stored = new Map()

  /** Returns the fields that every kind of file has in a message. */
  add(content) {
    const number = this.stored.size
    const fields = { file_id: `file-${number}`, file_unique_id: `unique-${number}` }
    this.stored.set(fields.file_id, { fields, content: Buffer.from(content) })
    return { ...fields, file_size: Buffer.byteLength(content) }
  }

  locate(id) {
    const file = this.stored.get(id)
    if (!file) throw badRequest('invalid file_id')
    if (file.content.length > DOWNLOAD_BYTES) throw badRequest('file is too big')
    file.path = `documents/${id}`
    return { ...file.fields, file_size: file.content.length, file_path: file.path }
  }

  /** Only a path that `getFile` has given out works. */
  read(path) {
    const file = this.stored.values().find((each) => each.path === path)
    if (!file) throw new ApiError(404, 'Not Found')
    return file.content
  }
}

export function acceptUpload(file, maxBytes) {
  if (!file?.content) throw badRequest('there is no file in the request')
  if (!file.content.length) throw badRequest('file must be non-empty')
  if (file.content.length > maxBytes) throw new ApiError(413, 'Request Entity Too Large')
  return file
}
