// What Telegram does to a message's text, after tdlib's fix_formatted_text.
import { badRequest } from './errors.ts'

const STYLES = ['bold', 'italic', 'underline', 'strikethrough', 'spoiler']
const TYPES = [...STYLES, 'code', 'pre', 'text_link', 'blockquote', 'expandable_blockquote']
const INVISIBLE = /^[\s\u180e\u200b-\u200f\u202e\u2800]*$/
const FOUND = {
  mention: /(?<![\p{L}\p{N}_])@\w{2,32}(?![\p{L}\p{N}_])/gu,
  bot_command: /(?<![\p{L}\p{N}_/<>])\/\w{1,64}(@\w{3,32})?(?![\p{L}\p{N}_/<>])/gu,
}

const endOf = ({ offset, length }) => offset + length
const overlap = (one, other) => one.offset < endOf(other) && other.offset < endOf(one)
const contains = (outer, inner) => outer.offset <= inner.offset && endOf(inner) <= endOf(outer)
const isQuote = ({ type }) => type.endsWith('blockquote')
const isStyle = ({ type }) => STYLES.includes(type)

/** The text and entities as they are stored, or the refusal. */
export function acceptText({ text, entities = [], parse_mode }) {
  if (parse_mode) throw badRequest('the stand-in has no parse modes')
  if (!text) throw badRequest('message text is empty')
  if (!text.isWellFormed()) throw badRequest('text must be encoded in UTF-8')
  if (Buffer.byteLength(text) > 32_768) throw badRequest('text is too long')
  for (const entity of entities) checkEntity(text, entity)
  checkNesting(entities)
  if (entities.reduce((sum, { url = '' }) => sum + url.length, 0) > 9500) {
    throw badRequest('ENTITIES_TOO_LONG')
  }

  const spaced = text.replace(/(?![\n\r\x7f-\x9f])\p{Cc}/gu, ' ')
  // Leading space stays if it is formatted.
  const from = Math.min(/^[ \n]*/.exec(spaced)[0].length, ...entities.map(({ offset }) => offset))
  let to = spaced.length
  while (to > from && ' \n'.includes(spaced[to - 1])) to--
  const kept = spaced.slice(from, to)
  if (INVISIBLE.test(kept)) throw badRequest('text must be non-empty')
  if (Array.from(kept).length > 4096) throw badRequest('message is too long')
  const moved = entities
    .slice(0, 100)
    .map((each) => ({
      ...each,
      offset: each.offset - from,
      length: Math.min(endOf(each), to) - each.offset,
    }))
    .filter(({ length }) => length > 0)
  return { text: kept, entities: withFound(kept, moved) }
}

/** Adds the mentions and commands that Telegram finds by itself, outside code and links. */
export function withFound(text, entities = []) {
  const solid = entities.filter((entity) => !isStyle(entity) && !isQuote(entity))
  const found = Object.entries(FOUND).flatMap(([type, pattern]) =>
    [...text.matchAll(pattern)].map(({ index, 0: { length } }) => ({
      type,
      offset: index,
      length,
    })),
  )
  const free = found.filter((entity) => !solid.some((other) => overlap(entity, other)))
  return [...entities, ...free].sort((one, other) => one.offset - other.offset)
}

export function acceptKeyboard(markup) {
  const rows = (markup?.inline_keyboard ?? []).filter((row) => row.length)
  if (rows.flat().length > 100) throw badRequest('REPLY_MARKUP_TOO_LONG')
  for (const { text, callback_data: data, style } of rows.flat()) {
    if (!text) throw badRequest('can\'t parse inline keyboard button: Can\'t find field "text"')
    if (!data || Buffer.byteLength(data) > 64) throw badRequest('BUTTON_DATA_INVALID')
    if (style && !['success', 'danger', 'primary'].includes(style)) {
      throw badRequest("can't parse inline keyboard button: invalid button style specified")
    }
  }
  return rows.length ? { inline_keyboard: rows } : undefined
}

function checkEntity(text, entity) {
  const { type, offset, length, url } = entity
  if (!TYPES.includes(type)) throw badRequest("can't parse MessageEntity: Unsupported type")
  if (!(offset >= 0 && length >= 0)) throw badRequest('receive an entity with incorrect offset')
  if (endOf(entity) > text.length) {
    throw badRequest(`entity beginning at UTF-16 offset ${offset} ends after the end of the text`)
  }
  if (!text.slice(offset, endOf(entity)).isWellFormed()) {
    throw badRequest(`entity at UTF-16 offset ${offset} is in a middle of a UTF-16 symbol`)
  }
  if (type !== 'text_link') return
  const { protocol, hostname } = URL.parse(url) ?? {}
  if (protocol !== 'tg:' && !(/^https?:$/.test(protocol) && hostname.includes('.'))) {
    throw badRequest(`entity URL '${url}' is invalid: Wrong HTTP URL`)
  }
}

/** Stricter than Telegram, which drops or cuts such entities without a word. */
function checkNesting(entities) {
  const mayHold = (outer, inner) => {
    if (!contains(outer, inner)) return false
    if (isQuote(outer)) return !isQuote(inner)
    if ([outer, inner].some(({ type }) => type === 'code' || type === 'pre')) return false
    return isStyle(outer) || isStyle(inner)
  }
  for (const [position, one] of entities.entries()) {
    for (const other of entities.slice(position + 1)) {
      if (!overlap(one, other) || mayHold(one, other) || mayHold(other, one)) continue
      throw badRequest(`entities ${one.type} and ${other.type} cannot be nested`)
    }
  }
}
