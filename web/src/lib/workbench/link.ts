// Links into the Files panel. They are here so that a chat loads nothing of that panel.
const PATH =
  /^((?:\/?[\p{L}\p{N}_.@+$[\]-]+\/)*[\p{L}\p{N}_.@+$[\]-]*\.([a-z]\w*))(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/u
/** What tells a name with no folder and no line from `console.log`. */
const ENDINGS =
  /^([cm]?[jt]sx?|json|md|txt|ya?ml|toml|html|s?css|svelte|vue|py|rs|go|rb|java|kt|swift|php|cs|c|h|cpp|sh|sql|xml|csv|pdf|png|jpe?g|svg)$/

/** It is relative to the chat's page. */
export function fileLink(path: string, line?: number | string): string {
  return `?${new URLSearchParams({ panel: 'files', path })}${line ? `#L${line}` : ''}`
}

/** Code, or a link's words, as a link if this is a chat and it reads like `src/a.ts:12`. */
export function linked(
  content: (Node | string)[],
  text: string,
  isLink = false,
): (Node | string)[] {
  const [, path, ending = '', line] = (text.length < 300 && PATH.exec(text)) || []
  if (!path || !(line || path.includes('/') || ENDINGS.test(ending))) return content
  if (!location.pathname.startsWith('/chats/')) return content
  const anchor = Object.assign(document.createElement('a'), { href: fileLink(path, line) })
  anchor.dataset.sveltekitReset = 'false'
  if (isLink) anchor.dataset.path = path
  anchor.append(...content)
  for (const inner of anchor.querySelectorAll('a')) inner.replaceWith(...inner.childNodes)
  return [anchor]
}
