// A worker, with a bundle of its own, that turns one Markdown text into inert HTML.
import { parentPort, workerData } from 'node:worker_threads'
import { Marked } from 'marked'
import { escapeHtml } from './page.ts'

const marked = new Marked({
  // So that no tag can turn off the escaping of the text after it.
  tokenizer: { tag: () => undefined },
  renderer: {
    html: ({ text }) => `<pre>${escapeHtml(text)}</pre>`,
    image: ({ text }) => escapeHtml(text),
    link({ href, tokens }) {
      const words = this.parser.parseInline(tokens)
      if (!/^(https?:\/\/|mailto:)/i.test(href)) return words
      return `<a href="${escapeHtml(href)}" target="_blank" rel="noreferrer">${words}</a>`
    },
  },
})

parentPort?.postMessage(marked.parse(workerData as string, { async: false }))
