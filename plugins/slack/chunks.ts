// What a stream has yet to be told, as far as one message has room for it.
import { hash } from 'node:crypto'
import type { types } from '@slack/bolt'
import type { Live } from '../../gateway/api.ts'
import { cut } from './blocks.ts'
import { defuse, fitting, openFence, settled } from './markdown.ts'

/** Slack publishes no limit for a whole streamed message, and is reported to refuse 10,600 bytes. */
const MESSAGE_BYTES = 9000
const MESSAGE_TASKS = 40
const TITLE_CHARS = 150
const STATUSES = {
  pending: 'pending',
  in_progress: 'in_progress',
  completed: 'complete',
  failed: 'error',
} as const

/** What Slack has accepted of a stretch. It is stored as JSON. */
export interface Progress {
  /** How much of the Markdown. */
  sent: number
  /** How each task was last shown. */
  tasks: Record<string, string>
  /** The message that is streaming. */
  open?: { ts: string; at: number; bytes: number; tasks: string[] }
}

export interface Step {
  chunks: types.AnyChunk[]
  /** Whether something was left over for the next message. */
  full: boolean
  /** The progress once Slack has accepted the chunks into the message `ts`. */
  after(ts: string): Progress
}

export function nextStep(live: Live, { sent, tasks, open }: Progress): Step {
  const chunks: types.AnyChunk[] = []
  const shown = { ...tasks }
  const here = new Set(open?.tasks)
  let bytes = open?.bytes ?? 0
  let full = false

  for (const task of tasksOf(live)) {
    const look = `${task.status} ${task.title}`
    if (shown[task.id] === look) continue
    // A task's new title takes the place of its old one.
    const replaced = here.has(task.id) ? Buffer.byteLength(shown[task.id] ?? '') : 0
    const grown = bytes + Buffer.byteLength(look) - replaced
    if (grown > MESSAGE_BYTES || (!here.has(task.id) && here.size >= MESSAGE_TASKS)) {
      full = true
      continue
    }
    bytes = grown
    shown[task.id] = look
    here.add(task.id)
    chunks.push(task)
  }
  if (chunks.length) {
    const all = Object.values(shown)
    const done = all.filter((look) => look.startsWith('complete ')).length
    chunks.unshift({ type: 'plan_update', title: `${done} of ${all.length} done` })
  }

  const rest = live.markdown.slice(sent)
  const ready = live.done ? rest : settled(rest)
  // A message cannot begin with nothing to see.
  const waiting = open || ready.trim() ? ready : ''
  const taken = full ? '' : fitting(waiting, MESSAGE_BYTES - bytes, !open)
  if (taken) {
    const text = defuse(open ? taken : openFence(live.markdown.slice(0, sent)) + taken)
    bytes += Buffer.byteLength(text)
    chunks.push({ type: 'markdown_text', text })
  }
  return {
    chunks,
    full: full || taken.length < waiting.length,
    after: (ts) => ({
      sent: sent + taken.length,
      tasks: shown,
      open: { ts, at: open?.at ?? Date.now(), bytes, tasks: [...here] },
    }),
  }
}

/** An agent's own ids may be of any length, so a task goes by a digest. */
function tasksOf({ plan, calls, done }: Live): types.TaskUpdateChunk[] {
  return Object.entries({ plan, call: calls }).flatMap(([kind, tasks]) =>
    tasks.map(({ id, title, status }) => ({
      type: 'task_update',
      id: `${kind}-${hash('sha256', id).slice(0, 12)}`,
      title: defuse(cut(title.trim(), TITLE_CHARS)) || 'Untitled',
      // Nothing will change a stream that has ended, so nothing in it may look busy.
      status: done && status === 'in_progress' ? 'pending' : STATUSES[status],
    })),
  )
}
