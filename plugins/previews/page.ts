import { hash } from 'node:crypto'
import type { ServerResponse } from 'node:http'

const STYLE = `
  :root { color-scheme: light dark }
  body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.6 system-ui, sans-serif; overflow-wrap: break-word }
  h1, h2, h3 { line-height: 1.25 }
  code, pre { border-radius: 6px; background: #8882; font: 0.875em/1.5 ui-monospace, monospace }
  code { padding: 0.1em 0.3em }
  pre { padding: 0.75rem; white-space: pre-wrap }
  pre code { padding: 0; background: none; font: inherit }
  blockquote { margin-inline: 0; padding-left: 1rem; border-left: 3px solid #8886 }
  table { display: block; overflow-x: auto; border-collapse: collapse }
  th, td { padding: 0.3rem 0.75rem; border: 1px solid #8886 }`

/** Such a page runs nothing and loads nothing. */
export const PAGE_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': [
    'sandbox allow-popups allow-popups-to-escape-sandbox',
    "default-src 'none'",
    `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
    "frame-ancestors 'none'",
  ].join('; '),
  'content-type': 'text/html; charset=utf-8',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

export function sendPage(
  response: ServerResponse,
  status: number,
  title: string,
  html: string,
): void {
  response.writeHead(status, PAGE_HEADERS).end(`<!doctype html>
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<main>${html}</main>`)
}
