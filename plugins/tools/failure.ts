import { explainBlock, oneLine } from '../../gateway/api.ts'

const COMPLAINT = /^(mise (ERROR|WARN)|E:) +/
const NO_NEWS = /Run with --verbose|^mise ERROR +Version:/
const NO_WAY =
  /error sending request|403 +Forbidden|: Forbidden|ENOTFOUND|EAI_AGAIN|dial tcp|Failed to fetch/
const ADDRESS = /https?:\/\/[^\s)"']+/

/** Why mise or apt failed, from what it printed. */
export function causeIn(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim() && !NO_NEWS.test(line))
  const unreached = lines.findLast(
    (line) => NO_WAY.test(line) && ADDRESS.test(line) && !/rate limit/i.test(line),
  )
  const url = URL.parse(ADDRESS.exec(unreached ?? '')?.[0] ?? '')
  if (url) return explainBlock(output, url.href) ?? `${url.host} cannot be reached.`
  const complaints = lines.filter((line) => COMPLAINT.test(line))
  const cause = complaints.find((line) => !line.startsWith('mise WARN')) ?? complaints[0]
  return oneLine((cause ?? lines.at(-1) ?? 'It gave no reason.').replace(COMPLAINT, ''), 400)
}
