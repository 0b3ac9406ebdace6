import { Refusal, SendError, type Files, type Host } from '../../gateway/api.ts'
import type { Client } from './client.ts'
import type { App } from './manifest.ts'

const FILES_ORIGIN = 'https://files.slack.com'
const MAX_BYTES = 100_000_000
const REDIRECTS = 3
const UPLOAD_MS = 5 * 60_000

export function slackFiles(host: Host, client: Client, { botToken, apiUrl }: App): Files {
  const isSlack = (url: URL): boolean => [FILES_ORIGIN, new URL(apiUrl).origin].includes(url.origin)

  /** Redirects are followed here, since a sandbox would block the host of the sign-in page. */
  async function get(url: URL, signal: AbortSignal, redirects = 0): Promise<Response> {
    const headers = isSlack(url) ? { authorization: `Bearer ${botToken}` } : undefined
    const response = await host.fetch(url, { headers, signal, redirect: 'manual' })
    const location = response.headers.get('location')
    if (!location || redirects === REDIRECTS) return response
    await response.body?.cancel()
    const next = new URL(location, url)
    if (next.searchParams.has('redir')) throw signInPage()
    return get(next, signal, redirects + 1)
  }

  return {
    maxBytes: { download: MAX_BYTES, upload: MAX_BYTES },

    async download({ source }, signal) {
      const url = URL.parse(source)
      if (!url || !isSlack(url)) {
        throw new Refusal('invalid', 'Slack does not hold that file. Upload the file itself.')
      }
      const response = await get(url, signal)
      const { status, headers, body } = response
      // A page that someone really sent comes as an attachment.
      const isPage =
        headers.get('content-type')?.startsWith('text/html') &&
        !headers.get('content-disposition')?.startsWith('attachment')
      if (response.ok && body && !isPage) return body
      await body?.cancel()
      if (status === 429 || status >= 500) throw new Error(`Slack answered ${status} for a file.`)
      if (response.ok || status === 401 || status === 403) throw signInPage()
      throw new Refusal('not_found', 'Slack no longer has that file. Send it again.')
    },

    async upload(to, { name, content }) {
      if (!content.length) throw new SendError('Slack takes no empty file.')
      const { upload_url = '', file_id: id = '' } = await client.call(
        'files.getUploadURLExternal',
        { filename: name, length: content.length },
      )
      const signal = AbortSignal.any([host.signal, AbortSignal.timeout(UPLOAD_MS)])
      const body = content as Uint8Array<ArrayBuffer>
      const response = await host.fetch(upload_url, { method: 'POST', body, signal })
      await response.body?.cancel()
      if (!response.ok) throw new Error(`Slack answered ${response.status} to an upload.`)
      await client.call('files.completeUploadExternal', {
        files: [{ id, title: name }],
        channel_id: to.room,
        thread_ts: to.thread ?? '',
      })
      return id
    },
  }
}

function signInPage(): Refusal {
  return new Refusal(
    'forbidden',
    'Slack sent its sign-in page in place of the file. Add the scope files:read to the app, and install it again.',
  )
}
