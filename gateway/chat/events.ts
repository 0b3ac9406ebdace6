// What a journal holds. The web app shares these types, so nothing here may import from Node.
import type { Act, Cover, Trust } from '../../policy/contract.ts'

/** A person (`channel:id`), `agent` or `postern`. */
export interface Author {
  id: string
  name: string
}

export const POSTERN: Author = { id: 'postern', name: 'Postern' }
export const AGENT: Author = { id: 'agent', name: 'Agent' }

/** What a chat is called until it has a title. */
export const UNTITLED = 'New chat'

export interface FileDiff {
  path: string
  /** Unified hunks, without file headers. */
  patch: string
}

export interface FileChange {
  path: string
  change: 'added' | 'changed' | 'deleted' | 'renamed'
  /** Where a renamed file was. */
  from?: string
  /** Lines. Both are zero for a binary file, and for a change of mode. */
  added: number
  removed: number
}

export interface ToolCall {
  id: string
  title: string
  /** ACP's kinds: read, edit, delete, move, search, execute, think, fetch or other. */
  kind: string
  status: 'pending' | 'in_progress' | 'completed' | 'failed'
  command?: string
  /** The arguments that `command` and `diffs` do not show, as JSON text. */
  input?: string
  paths?: string[]
  diffs?: FileDiff[]
  output?: string
  exitCode?: number
  /** The call of the subagent that made this one. */
  parent?: string
}

export type ToolChange = Partial<ToolCall> & { id: string }

export interface PlanStep {
  text: string
  status: 'pending' | 'in_progress' | 'completed'
}

/** The kinds of option that have a command, in the order in which they must be set. */
export const optionKinds = ['mode', 'model', 'effort'] as const
export type OptionKind = (typeof optionKinds)[number]

/** Something about the agent's session that can be chosen. */
export interface AgentOption {
  id: string
  kind?: OptionKind
  name: string
  current: string
  values: { id: string; name: string; description?: string }[]
}

export interface AgentCommand {
  name: string
  description: string
}

export interface Choice {
  id: string
  label: string
  description?: string
  effect?: 'allow' | 'deny'
  /** An "Always", which only an owner may press: where it would hold. */
  always?: 'chat' | 'project'
  /** What the agent is sent for it, where no request waits for the answer. */
  prompt?: string
}

/** What a card asks. */
export interface Question {
  /**
   * Owners answer a `budget`, and a `config`, which shows a project's own agent settings. Approvers
   * also answer a `permission` or a `review`. Members may answer the rest.
   */
  kind: 'permission' | 'review' | 'budget' | 'config' | 'choice' | 'continue' | 'retry'
  title: string
  text?: string
  command?: string
  input?: string
  paths?: string[]
  diffs?: FileDiff[]
  /** For a permission: what the call would do, why policy asks, and what "Always" would cover. */
  act?: Act
  reason?: string
  offer?: Cover[]
  /** Whether it takes an owner to allow it. */
  ownerOnly?: boolean
  /** For a review of a turn's files. Allow keeps those that are marked `keep`. */
  files?: (FileChange & { keep: boolean })[]
  /** What the answer is about, for whoever acts on it. */
  about?: string
  choices: Choice[]
  /** Whether words can stand in for a choice. */
  typed?: boolean
  /** What the agent is sent with such words after it, where no request waits for the answer. */
  prompt?: string
}

/** A choice, a typed answer, or a Deny with its reason. */
export interface Answer {
  choice?: string
  text?: string
  /** With a review's Allow: the positions of the files to discard, in place of those so marked. */
  discard?: number[]
}

export interface Card extends Question {
  id: string
  chat: string
  state: 'open' | 'answered' | 'withdrawn'
  answer?: Answer & { by: Author }
  /** Who decided what, or why the card was withdrawn, in the words that every copy shows. */
  verdict?: string
}

/** `parent` marks what a subagent said; `messageId` is the agent's own. */
interface Words {
  text: string
  messageId?: string
  parent?: string
}

export type NoticeLevel = 'info' | 'warning' | 'error'

/** What an agent reports, once translated from its protocol. */
export type AgentEvent =
  | ({ type: 'text' | 'thought' } & Words)
  | { type: 'tool'; tool: ToolChange }
  | { type: 'tool_output'; id: string; text: string }
  | { type: 'plan'; steps: PlanStep[] }
  /** `context` is the percentage in use; `credits` adds to what was spent. */
  | { type: 'usage'; context?: number; credits?: number }
  | { type: 'options'; options: AgentOption[] }
  | { type: 'commands'; commands: AgentCommand[] }
  | { type: 'title'; title: string }
  /** The agent's own id for the prompt that began this turn. */
  | { type: 'prompt_id'; messageId: string }
  | {
      type: 'notice'
      level: NoticeLevel
      text: string
      notify?: boolean
      checks?: 'passed' | 'failed'
    }

/** A button that stands for a command. */
export interface Pick {
  label: string
  command: string
  /** Whether it means something only in the chat where it was offered. */
  forChat?: boolean
}

/** What a turn did to the files. */
export interface Receipt {
  turn: number
  /** The first of them, if there are very many. The counts are of all. */
  files: FileChange[]
  fileCount: number
  added: number
  removed: number
  credits: number
  ms: number
  check?: { state: 'running' | 'passed' | 'failed'; report: string }
  picks: Pick[]
}

/** A page of the agent's, which the web app shows in a sandboxed frame. */
export interface Widget {
  title: string
  html: string
}

export type PromptState = 'queued' | 'steering' | 'started' | 'joined' | 'withdrawn'
/** A `parked` turn waits, with no process, for a card to be answered. */
export type TurnOutcome = 'done' | 'stopped' | 'failed' | 'interrupted' | 'parked'

export type EventBody =
  | AgentEvent
  /** Queued until a `prompt_state` says otherwise. `key` is the sender's own id for it, and `joins` the prompt that it is a piece of. Its last lines name its `files`. */
  | { type: 'prompt'; text: string; place?: string; key?: string; joins?: number; files?: number }
  /** With `text`, it was edited while it waited. */
  | { type: 'prompt_state'; prompt: number; state: PromptState; text?: string }
  /** A shell line that an owner ran, whole, at its start and its end. `tool_output` comes between. */
  | { type: 'shell'; tool: ToolCall }
  | { type: 'turn_start' }
  | { type: 'turn_end'; outcome: TurnOutcome; reason?: string }
  /** The whole card, each time that it changes. */
  | { type: 'card'; card: Card }
  | { type: 'cleared' }
  /** The whole receipt, each time that it changes. */
  | { type: 'receipt'; receipt: Receipt }
  /** What /diff shows. `cut` says that there was more. */
  | { type: 'diff'; title: string; diffs: FileDiff[]; cut: boolean }
  /** These turns were taken back, or brought back. */
  | { type: 'undo'; turns: number[]; undone: boolean; text: string; picks: Pick[] }
  /** A workspace's file, sent to the chat. `spool` names the copy that is kept for chat apps. */
  | { type: 'file'; name: string; path: string; bytes: number; spool?: string }
  | { type: 'widget'; widget: Widget }
  /** A command sent straight to the chat, and its replies. Places are shown neither. */
  | { type: 'command'; text: string; key?: string }
  | { type: 'reply'; text: string; key?: string; goTo?: string; picks?: Pick[] }

export type JournalEvent = EventBody & {
  seq: number
  /** Where several events have been merged for a reader: the `seq` of the first. */
  first?: number
  at: number
  author: Author
  turn: number | null
}

/** A card in the "Needs you" list. */
export type WaitingCard = Card & { chatTitle: string | null; raisedAt: number }

export interface ChatSummary {
  id: string
  title: string | null
  agent: string
  /** The channel where it began; null for a browser or a script. */
  channel: string | null
  /** `deleted` is the last that a watcher hears of a chat. */
  state: 'idle' | 'working' | 'needs_you' | 'deleted'
  trust: Trust
  pinned: boolean
  archived: boolean
  /** Whether a turn has ended since a browser last showed it. */
  unread: boolean
  /** Whether its workspace may hold work that exists nowhere else. */
  unapplied: boolean
  createdAt: number
  activeAt: number
}

/** What an owner can change about how a chat is listed. */
export type Listing = Partial<Record<'pinned' | 'archived' | 'unread', boolean> & { title: string }>

/** A message that a search has found. */
export interface Hit {
  chat: string
  title: string | null
  /** Its item in the transcript. */
  seq: number
  at: number
  author: string
  /** The words around the first match. */
  excerpt: string
}

/** The size of each, and how many can go with one message. */
export const UPLOADS = { bytes: 100e6, files: 20 }

/** A file that has been put in a workspace, to go with a message. */
export interface Uploaded {
  id: string
  name: string
  bytes: number
}
