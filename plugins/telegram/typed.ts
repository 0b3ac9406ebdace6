import type { MessageEntity } from 'grammy/types'

const MARKS: Partial<Record<MessageEntity['type'], string>> = {
  bold: '**',
  italic: '__',
  strikethrough: '~~',
  spoiler: '||',
  code: '`',
}

/**
 * Telegram's apps take marks out of what people type, so that `__init__.py` arrives as "init.py"
 * with an entity beside it. This puts the marks back, and spells out where links lead.
 */
export function asTyped(text: string, entities: MessageEntity[] = []): string {
  const before = new Map<number, string>()
  const after = new Map<number, string>()
  for (const entity of entities) {
    // Code that is the whole message was most likely copied, and is meant as it stands.
    if (entity.type === 'code' && entity.length === text.length) continue
    const [open, close] = marksOf(entity)
    const end = entity.offset + entity.length
    before.set(entity.offset, (before.get(entity.offset) ?? '') + open)
    after.set(end, close + (after.get(end) ?? ''))
  }
  return [...text.split(''), '']
    .map((unit, position) => (after.get(position) ?? '') + (before.get(position) ?? '') + unit)
    .join('')
}

function marksOf(entity: MessageEntity): [open: string, close: string] {
  if (entity.type === 'pre') return [`\`\`\`${entity.language ?? ''}\n`, '\n```']
  if (entity.type === 'text_link') return ['[', `](${entity.url})`]
  const mark = MARKS[entity.type] ?? ''
  return [mark, mark]
}
