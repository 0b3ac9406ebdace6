import { chatPath } from '../../api.ts'
import { LONG, request, resultOf } from '../../request.ts'

export interface Listing {
  entries: { name: string; isFolder: boolean }[]
  total: number
  granted: string[]
}

export interface Facts {
  path: string
  isFolder: boolean
  bytes: number
  version?: string
  content?: string
}

export interface Match {
  path: string
  line: number
  text: string
}

export type Found = Match | { more: true } | { error: string }

/** One chat's files. A path is from the top of its workspace, or absolute in a granted folder. */
export class Files {
  constructor(readonly chat: string) {}

  url(route: string, query: Record<string, string> = {}): string {
    return `${chatPath(this.chat)}/${route}?${new URLSearchParams(query)}`
  }

  list(path: string): Promise<Listing> {
    return request(this.url('folder', { path }), undefined, path ? {} : LONG)
  }

  open(path: string, known = ''): Promise<Facts> {
    return request(this.url('file', { path, known }))
  }

  async committed(path: string): Promise<Uint8Array> {
    const { content } = await request<{ content: string }>(this.url('file/committed'), { path })
    return Uint8Array.fromBase64(content)
  }

  /** Without a version it makes a new file. Returns the version that it then has. */
  async write(path: string, body: Blob, version?: string): Promise<string> {
    const url = this.url('file', { path, bytes: String(body.size), ...(version && { version }) })
    return (await request<{ version: string }>(url, body, { method: 'PUT', ...LONG })).version
  }

  makeFolder(path: string): Promise<unknown> {
    return request(this.url('folder'), { path })
  }

  move(path: string, to: string): Promise<{ path: string }> {
    return request(this.url('file'), { path, to }, { method: 'PATCH' })
  }

  remove(path: string): Promise<unknown> {
    return request(this.url('file', { path }), undefined, { method: 'DELETE', ...LONG })
  }

  /** Gives what is found as it arrives. */
  async *search(query: Record<string, string>, signal: AbortSignal): AsyncGenerator<Found[]> {
    const response = await fetch(this.url('matches', query), { signal }).catch(() => undefined)
    if (!response?.ok) return resultOf(response?.status ?? 0, (await response?.text()) ?? '')
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader()
    let rest = ''
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      const lines = (rest + read.value).split('\n')
      rest = lines.pop() ?? ''
      yield lines.map((line) => JSON.parse(line) as Found)
    }
  }
}
