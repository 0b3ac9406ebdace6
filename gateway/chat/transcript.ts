// Folds a journal into what people see. Every screen uses it, the web app included.
import { reveal, revealName, shownDiff } from '../cards/reveal.ts'
import type {
  AgentCommand,
  AgentOption,
  Author,
  Card,
  FileDiff,
  JournalEvent,
  NoticeLevel,
  Pick,
  PlanStep,
  PromptState,
  Receipt,
  ToolCall,
  TurnOutcome,
  Widget,
} from './events.ts'

type ItemBody =
  | {
      type: 'prompt'
      author: Author
      text: string
      state: PromptState
      place?: string
      joins?: number
      files?: number
    }
  | { type: 'text' | 'thought'; text: string; messageId?: string; parent?: string }
  | { type: 'tool'; tool: ToolCall }
  | { type: 'shell'; tool: ToolCall }
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'card'; card: Card }
  | { type: 'notice'; level: NoticeLevel; text: string; notify?: boolean }
  | { type: 'command'; author: Author; text: string }
  | { type: 'reply'; text: string; goTo?: string; picks?: Pick[] }
  | { type: 'file'; name: string; path: string; bytes: number; spool?: string }
  | { type: 'widget'; widget: Widget }
  | { type: 'receipt'; receipt: Receipt }
  | { type: 'diff'; title: string; diffs: FileDiff[]; cut: boolean }
  | { type: 'undo'; text: string; picks: Pick[] }
  | { type: 'turn_end'; outcome: TurnOutcome; reason?: string; ms: number; credits: number }

/** `seq` is that of the event which began the item, and so is its id within the chat. */
export type Item = ItemBody & { seq: number; at: number; turn: number | null }
export type ItemOf<Type> = Item & { type: Type }

export interface Transcript {
  seq: number
  items: Item[]
  /** Prompts that the agent has not read yet. Each joins `items` when it is read or withdrawn. */
  waiting: ItemOf<'prompt'>[]
  turn?: { number: number | null; startedAt: number; credits: number }
  title?: string
  options: AgentOption[]
  commands: AgentCommand[]
  context?: number
  credits: number
  /** The turns that have been undone, by number. Their items stay. */
  undone: Record<number, boolean>
  /** Positions in `items` of the tools, plans, cards and receipts that later events change. */
  positions: Record<string, number>
  /** Positions of the text that is still growing, by subagent; the main answer is at ''. */
  growing: Record<string, number>
}

/** Part of a transcript. What comes before it ends at the event `after`, unless that is zero. */
export interface Page {
  after: number
  transcript: Transcript
}

/** Joins two neighbouring pages' items. What both have stands where it began, as it ended. */
export function joined(earlier: Item[], later: Item[]): Item[] {
  const again = new Map(later.map((item) => [lastingKey(item), item]))
  again.delete(undefined)
  const moved = new Set<Item>()
  const updated = earlier.map((item) => {
    const latest = again.get(lastingKey(item))
    if (!latest) return item
    moved.add(latest)
    return { ...latest, seq: item.seq, at: item.at, turn: item.turn }
  })
  return [...updated, ...later.filter((item) => !moved.has(item))]
}

/** For the items that can change after their turn. */
function lastingKey(item: Item): string | undefined {
  if (item.type === 'card') return `card:${item.card.id}`
  if (item.type === 'receipt') return `receipt:${item.receipt.turn}`
  return item.type === 'shell' ? `shell:${item.tool.id}` : undefined
}

/** A prompt as people see it: its words, and a line for each file. */
export function shownPrompt(words: string, files: { name: string; voice?: boolean }[]): string {
  const lines = files.map(({ name, voice }) =>
    voice ? '🎤 Voice note' : `📎 ${name.replace(/\s/g, ' ')}`,
  )
  return [words, ...lines].filter(Boolean).join('\n')
}

export function wordsOf({ text, files = 0 }: { text: string; files?: number }): string {
  return text
    .split('\n')
    .slice(0, -files || undefined)
    .join('\n')
}

export function emptyTranscript(): Transcript {
  const lists = { items: [], waiting: [], options: [], commands: [] }
  return { seq: 0, credits: 0, undone: {}, positions: {}, growing: {}, ...lists }
}

/** Applies one event in place, so that the cost does not grow with the chat. Returns what changed. */
export function applyEvent(transcript: Transcript, event: JournalEvent): Item | undefined {
  if (event.seq <= transcript.seq) return undefined
  transcript.seq = event.seq
  const stamp = { seq: event.seq, at: event.at, turn: event.turn }
  const add = (body: ItemBody): Item | undefined => append(transcript, { ...body, ...stamp })

  switch (event.type) {
    case 'text':
    case 'thought':
      return addWords(transcript, event)
    case 'tool':
      return changeTool(transcript, event)
    case 'tool_output': {
      const item =
        find(transcript, toolKey(event.turn, event.id)) ?? find(transcript, `shell:${event.id}`)
      if (item && 'tool' in item) item.tool.output = (item.tool.output ?? '') + event.text
      return item
    }
    case 'shell':
      return upsert(transcript, `shell:${event.tool.id}`, event, {
        type: 'shell',
        tool: { ...event.tool },
      })
    case 'plan':
      return upsert(transcript, `plan:${event.turn}`, event, { type: 'plan', steps: event.steps })
    case 'card':
      return upsert(transcript, `card:${event.card.id}`, event, { type: 'card', card: event.card })
    case 'receipt': {
      const { type, receipt } = event
      // Its check may end long after the turn.
      const ofTurn = { ...event, turn: receipt.turn }
      return upsert(transcript, `receipt:${receipt.turn}`, ofTurn, { type, receipt })
    }
    case 'diff':
      return add({ type: 'diff', title: event.title, diffs: event.diffs, cut: event.cut })
    case 'undo':
      for (const turn of event.turns) transcript.undone[turn] = event.undone
      return add({ type: 'undo', text: event.text, picks: event.picks })
    case 'prompt': {
      const { author, text, place, joins, files } = event
      transcript.waiting.push({
        type: 'prompt',
        author,
        text,
        place,
        joins,
        files,
        state: 'queued',
        ...stamp,
      })
      return transcript.waiting.at(-1)
    }
    case 'prompt_state':
      return movePrompt(transcript, event)
    case 'turn_start':
      transcript.growing = {}
      transcript.turn = { number: event.turn, startedAt: event.at, credits: 0 }
      return undefined
    case 'turn_end': {
      const { startedAt = event.at, credits = 0 } = transcript.turn ?? {}
      const { outcome, reason } = event
      endTurn(transcript)
      return add({ type: 'turn_end', outcome, reason, ms: event.at - startedAt, credits })
    }
    case 'notice':
      return add({ type: 'notice', level: event.level, text: event.text, notify: event.notify })
    case 'cleared': {
      transcript.context = undefined
      const text = `${event.author.name} cleared the conversation. The files are as they were.`
      return add({ type: 'notice', level: 'info', text })
    }
    case 'command':
      return add({ type: 'command', author: event.author, text: event.text })
    case 'reply':
      return add({ type: 'reply', text: event.text, goTo: event.goTo, picks: event.picks })
    case 'file': {
      const { name, path, bytes, spool } = event
      return add({ type: 'file', name, path, bytes, spool })
    }
    case 'widget':
      delete transcript.growing[speaker(undefined)]
      return add({ type: 'widget', widget: event.widget })
    default:
      noteState(transcript, event)
      return undefined
  }
}

function noteState(transcript: Transcript, event: JournalEvent): void {
  if (event.type === 'title') transcript.title = event.title
  if (event.type === 'options') transcript.options = event.options
  if (event.type === 'commands') transcript.commands = event.commands
  if (event.type === 'usage') {
    transcript.context = event.context ?? transcript.context
    transcript.credits += event.credits ?? 0
    if (transcript.turn) transcript.turn.credits += event.credits ?? 0
  }
}

function addWords(
  transcript: Transcript,
  event: JournalEvent & { type: 'text' | 'thought' },
): Item | undefined {
  const { type, text, messageId, parent, at, turn } = event
  const seq = event.first ?? event.seq
  const item = transcript.items[transcript.growing[speaker(parent)] ?? -1]
  if (item?.type === type && item.messageId === messageId) {
    item.text += text
    return item
  }
  transcript.growing[speaker(parent)] = transcript.items.length
  return append(transcript, { type, text, messageId, parent, seq, at, turn })
}

function changeTool(
  transcript: Transcript,
  event: JournalEvent & { type: 'tool' },
): Item | undefined {
  const key = toolKey(event.turn, event.tool.id)
  const known = find(transcript, key)
  if (!known) delete transcript.growing[speaker(event.tool.parent)]
  const blank = { title: 'Tool', kind: 'other', status: 'pending' } as const
  const tool = { ...(known?.type === 'tool' ? known.tool : blank), ...event.tool }
  // A call stands beside its card, and must not tell another story.
  const { title, command, paths, diffs } = event.tool
  if (title) tool.title = reveal(title)
  if (command) tool.command = reveal(command)
  if (paths) tool.paths = paths.map(revealName)
  if (diffs) tool.diffs = diffs.map(shownDiff)
  return upsert(transcript, key, event, { type: 'tool', tool })
}

function movePrompt(
  transcript: Transcript,
  event: JournalEvent & { type: 'prompt_state' },
): Item | undefined {
  const position = transcript.waiting.findIndex((prompt) => prompt.seq === event.prompt)
  const prompt = transcript.waiting[position]
  if (!prompt) return undefined
  prompt.state = event.state
  prompt.turn = event.turn
  prompt.text = event.text ?? prompt.text
  if (event.state === 'queued' || event.state === 'steering') return prompt
  transcript.waiting.splice(position, 1)
  if (event.state === 'joined') transcript.growing = {}
  return append(transcript, prompt)
}

/** A call that the turn left unfinished will never finish. */
function endTurn(transcript: Transcript): void {
  const startedAt = transcript.turn?.startedAt ?? Infinity
  for (let position = transcript.items.length - 1; position >= 0; position--) {
    const item = transcript.items[position]
    if (item?.type === 'turn_end') break
    if (item?.type === 'tool' && item.at >= startedAt && item.tool.status !== 'completed') {
      item.tool.status = 'failed'
    }
  }
  transcript.turn = undefined
  transcript.growing = {}
}

function upsert(
  transcript: Transcript,
  key: string,
  { seq, at, turn }: JournalEvent,
  body: ItemBody,
): Item | undefined {
  const known = find(transcript, key)
  if (known) return Object.assign(known, body)
  transcript.positions[key] = transcript.items.length
  return append(transcript, { ...body, seq, at, turn })
}

function append(transcript: Transcript, item: Item): Item | undefined {
  transcript.items.push(item)
  return transcript.items.at(-1)
}

function find(transcript: Transcript, key: string): Item | undefined {
  return transcript.items[transcript.positions[key] ?? -1]
}

/** Some agents number their calls afresh in each session, so an id alone is not enough. */
function toolKey(turn: number | null, id: string): string {
  return `tool:${turn}:${id}`
}

function speaker(parent: string | undefined): string {
  return parent === undefined ? '' : `subagent:${parent}`
}
