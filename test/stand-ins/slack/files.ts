import { buffer } from 'node:stream/consumers'
import { need } from './errors.ts'

const SIGN_IN = '<!DOCTYPE html><html><title>Slack</title><h1>Sign in to your workspace</h1></html>'

/** Slack's file host. */
export class Files {
  stored = new Map()
  /** The Authorization header of each download. */
  downloads = []

  constructor(server) {
    this.server = server
  }

  /** A file that a person sends, as an event describes it. */
  add({ name, type = 'application/octet-stream', content, voice, url }) {
    const id = `F${this.stored.size + 1}`
    this.stored.set(id, { name, type, content: Buffer.from(content) })
    const path = `/files-pri/${id}/download/${encodeURIComponent(name)}`
    return {
      id,
      name,
      mimetype: type,
      size: Buffer.byteLength(content),
      subtype: voice ? 'slack_audio' : undefined,
      url_private_download: url ?? this.server.filesUrl + path,
    }
  }

  reserve({ filename, length }) {
    need(filename && Number(length) > 0, 'invalid_arguments')
    const id = `F${this.stored.size + 1}`
    this.stored.set(id, { name: filename, length: Number(length) })
    return { file_id: id, upload_url: `${this.server.filesUrl}/upload/${id}` }
  }

  complete({ files, channel_id, thread_ts }) {
    const room = this.server.room(channel_id)
    const shared = files.map(({ id }) => this.stored.get(id))
    need(
      shared.every((file) => file?.content),
      'file_not_found',
    )
    const uploads = shared.map(({ name, content }) => ({ name, content }))
    this.server.post(room, thread_ts, { text: '', uploads })
    return { files }
  }

  async serve(request, response) {
    const [, kind, id] = request.url.split('/')
    const file = this.stored.get(id)
    if (!file) return response.writeHead(404).end()
    if (kind === 'upload') {
      const content = await buffer(request)
      if (content.length !== file.length) return response.writeHead(400).end()
      file.content = content
      return response.end(`OK - ${content.length}`)
    }
    const { authorization } = request.headers
    this.downloads.push(authorization)
    const { botToken, scopes } = this.server
    if (authorization !== `Bearer ${botToken}` || !scopes.includes('files:read')) {
      return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(SIGN_IN)
    }
    const headers = { 'content-type': file.type, 'content-disposition': 'attachment' }
    response.writeHead(200, headers).end(file.content)
  }
}
