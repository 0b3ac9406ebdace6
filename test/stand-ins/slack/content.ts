// What Slack accepts in a message, how that reads, and whom it pings.
import { need } from './errors.ts'

const FRAMES = ['rich_text_quote', 'rich_text_preformatted']
const MARKS = ['bold', 'italic', 'strike', 'code']

const valid = (condition) => need(condition, 'invalid_blocks')
const sized = (value, max) => valid(value?.length > 0 && value.length <= max)

/** The fields of a message, for the arguments of a call. */
export function contentOf({ text, blocks, markdown_text: markdown }) {
  if (markdown !== undefined) {
    need(text === undefined && blocks === undefined, 'markdown_text_conflict')
    need(markdown.length <= 12_000, 'msg_too_long')
    return { text: readMarkdown(markdown), blocks: [], buttons: [], pings: pingsIn(markdown) }
  }
  need(text || blocks?.length, 'no_text')
  const pings = pingsIn(text ?? '')
  if (!blocks) return { text: unescape(text), blocks: [], buttons: [], pings }
  valid(blocks.length <= 50)
  const buttons = []
  const lines = blocks.flatMap((block) => readBlock(block, buttons, pings))
  return { text: lines.join('\n'), blocks, buttons, pings }
}

export function pingsIn(markup) {
  const found = markup.matchAll(/<[!@](channel|here|everyone|subteam\^\w+|[UW]\w+)(?:\|[^>]*)?>/g)
  return [...found].map(([, who]) => who)
}

/** Near enough to what a reader sees: code and bold lose their marks. */
export function readMarkdown(markdown) {
  return markdown.replace(/^```.*\n?/gm, '').replace(/`([^`\n]+)`|\*\*([^*\n]+)\*\*/g, '$1$2')
}

/** What Slack makes of typed text: it escapes it, and wraps whatever looks like an address. */
export function encode(typed) {
  return typed
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/https?:\/\/[^\s'")]+|\b[\w-]+\.(?:com|org|py|sh|md)\b/g, (address) =>
      address.includes('://') ? `<${address}>` : `<http://${address}|${address}>`,
    )
}

function unescape(text) {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&')
}

function readBlock(block, buttons, pings) {
  if (block.type === 'actions') {
    sized(block.elements, 25)
    valid(new Set(block.elements.map(({ action_id }) => action_id)).size === block.elements.length)
    buttons.push(...block.elements.map(readButton))
    return []
  }
  if (block.type === 'section') {
    sized(block.text?.text, 3000)
    if (block.text.type === 'mrkdwn') pings.push(...pingsIn(block.text.text))
    return unescape(block.text.text)
  }
  valid(block.type === 'rich_text' && block.elements?.length)
  return block.elements.reduce((text, part, position) => {
    valid([...FRAMES, 'rich_text_section'].includes(part.type) && part.elements?.length)
    const afterFrame = FRAMES.includes(block.elements[position - 1]?.type)
    const newLine = afterFrame || (text && !text.endsWith('\n'))
    return (
      text + (newLine ? '\n' : '') + part.elements.map((each) => readPiece(each, pings)).join('')
    )
  }, '')
}

function readPiece(piece, pings) {
  const pinged = { user: piece.user_id, broadcast: piece.range, usergroup: piece.usergroup_id }
  if (pinged[piece.type]) {
    pings.push(pinged[piece.type])
    return `@${pinged[piece.type]}`
  }
  valid(Object.keys(piece.style ?? {}).every((mark) => MARKS.includes(mark)))
  if (piece.type === 'link') valid(URL.canParse(piece.url) && piece.url.length <= 3000)
  else valid(piece.type === 'text')
  const text = piece.text ?? piece.url
  valid(text && text.isWellFormed())
  return text
}

function readButton({ type, text, value, style, action_id }) {
  valid(type === 'button' && text?.type === 'plain_text')
  valid([undefined, 'primary', 'danger'].includes(style))
  sized(text.text, 75)
  sized(value, 2000)
  sized(action_id, 255)
  return { text: text.text, value, style, action_id }
}
