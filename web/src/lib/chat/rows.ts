import type { Item } from '../gateway.ts'

/** An item with what its subagent did. There is no item where the subagent's call is unknown. */
export interface Row {
  key: string
  turn: number | null
  item?: Item
  children: Row[]
}

/** Moves each subagent's words and calls under the call that started it. */
export function rowsOf(items: Item[]): Row[] {
  const rows: Row[] = []
  const parents = new Map<string, Row>()

  function childrenOf(turn: number | null, parent: string): Row[] {
    const key = `${turn}:${parent}`
    const known = parents.get(key)
    if (known) return known.children
    const row: Row = { key, turn, children: [] }
    parents.set(key, row)
    rows.push(row)
    return row.children
  }

  for (const [position, item] of items.entries()) {
    // What follows says the same, and an edited message would otherwise stand there twice.
    if (item.type === 'command' && items[position + 1]?.type === 'undo') continue
    const row: Row = { key: String(item.seq), turn: item.turn, item, children: [] }
    const parent = parentOf(item)
    const siblings = parent === undefined ? rows : childrenOf(item.turn, parent)
    siblings.push(row)
    if (item.type === 'tool') parents.set(`${item.turn}:${item.tool.id}`, row)
  }
  return rows
}

function parentOf(item: Item): string | undefined {
  if (item.type === 'tool') return item.tool.parent
  return item.type === 'text' || item.type === 'thought' ? item.parent : undefined
}
