// What a chat app shows of a turn while it runs, and in one line once it has.
import { choiceOf } from '../cards/answer.ts'
import type { ToolCall } from '../chat/events.ts'
import type { Item } from '../chat/transcript.ts'
import { count, credits, duration, oneLine } from '../text.ts'
import type { RichText, Task } from './contract.ts'
import { Writer } from './rich-text.ts'

const SHOWN_CALLS = 4
const SHOWN_STEPS = 8
const MARKS = { pending: '○', in_progress: '▸', completed: '✓', failed: '✗' }

export function callsOf(items: Iterable<Item>): ToolCall[] {
  return [...items].flatMap((item) => (item.type === 'tool' ? [item.tool] : []))
}

export function planOf(items: Item[]): Task[] {
  const steps = items.findLast((item) => item.type === 'plan')?.steps ?? []
  return steps.map(({ text, status }, position) => ({
    id: `step-${position}`,
    title: oneLine(text, 100),
    status,
  }))
}

export function taskOf(call: ToolCall): Task {
  const { title, detail } = wordsOf(call)
  return { id: call.id, title: [title, detail].filter(Boolean).join(' '), status: call.status }
}

/** Whether any call has run. Cards tell of the others, and must not wait behind a status. */
export function hasRun(items: Item[]): boolean {
  const statuses = callsOf(items).map(({ status }) => status)
  const held = items.filter(
    (item) =>
      item.type === 'card' &&
      item.card.kind === 'permission' &&
      choiceOf(item.card)?.effect !== 'allow',
  )
  const failed = statuses.filter((status) => status === 'failed')
  return (
    failed.length > held.length ||
    statuses.some((each) => each === 'in_progress' || each === 'completed')
  )
}

/** The plan and the latest calls of a turn, above one last line. */
export function statusOf(items: Item[], lastLine: string): RichText {
  const [plan, calls] = [planOf(items), callsOf(items)]
  const out = new Writer()
  const current = plan.findIndex(({ status }) => status !== 'completed')
  const from = Math.max(Math.min(current - 1, plan.length - SHOWN_STEPS), 0)
  for (const step of plan.slice(from, from + SHOWN_STEPS))
    out.add(`${MARKS[step.status]} ${step.title}\n`)
  if (plan.length && calls.length) out.add('\n')
  if (calls.length > SHOWN_CALLS)
    out.add(`… ${count(calls.length - SHOWN_CALLS, 'earlier call')}\n`)
  for (const call of calls.slice(-SHOWN_CALLS)) {
    const { title, detail } = wordsOf(call)
    out.add(
      `${call.parent ? '   ' : ''}${MARKS[call.status]} ${title}${title && detail ? ' ' : ''}`,
    )
    out.styled({ style: 'code' }, detail).add('\n')
  }
  return out.styled({ style: 'italic' }, lastLine)
}

/** In steps, because each change of it costs a send. */
export function workingFor(ms: number, stepSeconds: number): string {
  const step = ms < 60_000 ? 10 : stepSeconds
  const seconds = Math.floor(ms / 1000 / step) * step
  return seconds ? `Working for ${duration(seconds)}` : 'Working…'
}

export function tally(items: Item[]): string {
  const end = items.find((item) => item.type === 'turn_end')
  const calls = callsOf(items).length
  return [
    `Took ${duration(Math.max(Math.round((end?.ms ?? 0) / 1000), 1))}`,
    calls ? count(calls, 'call') : [],
    end?.credits ? credits(end.credits) : [],
  ]
    .flat()
    .join(' · ')
}

function wordsOf(call: ToolCall): { title: string; detail: string } {
  const { command, title, diffs, paths = diffs?.map(({ path }) => path) } = call
  if (command !== undefined) return { title: '', detail: oneLine(command, 100) }
  const detail = paths?.filter((path) => !title.includes(path)).join(', ') ?? ''
  return { title: oneLine(title, 80), detail: oneLine(detail, 100) }
}
