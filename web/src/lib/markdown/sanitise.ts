import DOMPurify from 'dompurify'
import { SAFE_LINK } from './blocks.ts'

const TAGS = `p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code em strong del a
  table thead tbody tr th td`.split(/\s+/)

DOMPurify.setConfig({
  ALLOWED_TAGS: TAGS,
  ALLOWED_ATTR: ['href', 'title', 'start', 'align'],
  ADD_URI_SAFE_ATTR: ['start', 'align'],
  ALLOWED_URI_REGEXP: SAFE_LINK,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
})

/** The second guard: whatever the Markdown became, only plain formatting reaches the page. */
export function sanitise(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment()
  for (const link of fragment.querySelectorAll('a')) {
    link.target = '_blank'
    link.rel = 'noopener noreferrer'
  }
  return fragment
}
