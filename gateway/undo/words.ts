import type { FileChange, Receipt } from '../chat/events.ts'
import { count, credits, duration } from '../text.ts'

const KINDS = { added: ' (new)', changed: '', deleted: ' (deleted)', renamed: '' }

export function changeLine({ path, from, change, added, removed }: FileChange): string {
  return `${from ? `${from} → ` : ''}${path}${KINDS[change]}${lines(added, removed)}`
}

export function receiptLine({ fileCount, added, removed, ms, credits: spent }: Receipt): string {
  return [
    `Changed ${count(fileCount, 'file')}${lines(added, removed)}`,
    spent ? credits(spent) : [],
    duration(Math.max(Math.round(ms / 1000), 1)),
  ]
    .flat()
    .join(' · ')
}

function lines(added: number, removed: number): string {
  return `${added ? ` +${added}` : ''}${removed ? ` −${removed}` : ''}`
}
