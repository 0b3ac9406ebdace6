import { once } from 'node:events'
import { basename, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { collect, Refusal, type Workspace } from '../../gateway/api.ts'
import type { Content, Visit } from './content.ts'
import { escapeHtml, sendPage } from './page.ts'

const FILE_BYTES = 600_000
/** Beside the server's bundle. Some texts take a parser minutes, so it has a thread of its own. */
const RENDERER = join(import.meta.dirname, 'markdown-renderer.js')
const RENDER_MS = 10_000

/** One Markdown file, as it stands at each visit. Nothing that it names is served. */
export class Document implements Content {
  private reading?: Promise<string>
  private last?: { text: string; html: string }

  constructor(
    private readonly workspace: Workspace,
    private readonly path: string,
  ) {}

  async check(): Promise<void> {
    await this.read()
  }

  async serve({ request, response, upgrading }: Visit): Promise<void> {
    const isRead = !upgrading && (request.method === 'GET' || request.method === 'HEAD')
    if (!isRead || request.url?.split('?')[0] !== '/')
      throw new Refusal('not_found', 'This preview holds one file, and nothing else.')
    // Shared, so that no number of visitors starts more than one reader.
    this.reading ??= this.html().finally(() => (this.reading = undefined))
    sendPage(response, 200, basename(this.path), await this.reading)
  }

  private async html(): Promise<string> {
    const text = await this.read()
    if (this.last?.text !== text) this.last = { text, html: await render(text) }
    return this.last.html
  }

  private async read(): Promise<string> {
    const { workspace, path } = this
    return new TextDecoder().decode(await collect(path, await workspace.read(path), FILE_BYTES))
  }
}

async function render(source: string): Promise<string> {
  const worker = new Worker(RENDERER, { workerData: source })
  worker.on('error', () => undefined).unref()
  try {
    const [html] = (await once(worker, 'message', { signal: AbortSignal.timeout(RENDER_MS) })) as [
      string,
    ]
    return html
  } catch {
    return `<p>This could not be rendered, so here is its text.</p><pre>${escapeHtml(source)}</pre>`
  } finally {
    void worker.terminate()
  }
}
