// What a journal holds. The web app shares these types, so nothing here may import from Node.

/** A person (`channel:id`), `agent` or `postern`. */
export interface Author {
  id: string
  name: string
}

export const POSTERN: Author = { id: 'postern', name: 'Postern' }
export const AGENT: Author = { id: 'agent', name: 'Agent' }

export interface FileDiff {
  path: string
  /** Unified hunks, without file headers. */
  patch: string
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
}

/** What a card asks. */
export interface Question {
  /** Owners and approvers answer a `permission` or a `review`; members may answer the rest. */
  kind: 'permission' | 'review' | 'choice' | 'continue' | 'retry'
  title: string
  text?: string
  command?: string
  input?: string
  paths?: string[]
  diffs?: FileDiff[]
  choices: Choice[]
  /** Whether words can stand in for a choice. */
  typed?: boolean
}

/** A choice, a typed answer, or a Deny with its reason. */
export interface Answer {
  choice?: string
  text?: string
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
  | { type: 'notice'; level: NoticeLevel; text: string }

/** A button that stands for a command. */
export interface Pick {
  label: string
  command: string
  /** Whether it means something only in the chat where it was offered. */
  forChat?: boolean
}

export type PromptState = 'queued' | 'steering' | 'started' | 'joined' | 'withdrawn'
export type TurnOutcome = 'done' | 'stopped' | 'failed' | 'interrupted'

export type EventBody =
  | AgentEvent
  /** Queued until a `prompt_state` says otherwise. `key` is the sender's own id for it, and `joins` the prompt that it is a piece of. */
  | { type: 'prompt'; text: string; place?: string; key?: string; joins?: number }
  | { type: 'prompt_state'; prompt: number; state: PromptState }
  | { type: 'turn_start' }
  | { type: 'turn_end'; outcome: TurnOutcome; reason?: string }
  /** The whole card, each time that it changes. */
  | { type: 'card'; card: Card }
  | { type: 'cleared' }
  /** A workspace's file, sent to the chat. `spool` names the copy that is kept for chat apps. */
  | { type: 'file'; name: string; path: string; bytes: number; spool?: string }
  /** A command sent straight to the chat, and its replies. Places are shown neither. */
  | { type: 'command'; text: string; key?: string }
  | { type: 'reply'; text: string; key?: string; goTo?: string; picks?: Pick[] }

export type JournalEvent = EventBody & {
  seq: number
  at: number
  author: Author
  turn: number | null
}

export interface ChatSummary {
  id: string
  title: string | null
  agent: string
  /** The channel where it began; null for a browser or a script. */
  channel: string | null
  state: 'idle' | 'working' | 'needs_you'
  createdAt: number
  activeAt: number
}
