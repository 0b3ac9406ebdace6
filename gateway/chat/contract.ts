import type { Trust } from '../../policy/contract.ts'
import type { Person } from '../access/people.ts'
import type { Quota } from '../budget/contract.ts'
import type { Arriving } from '../files/uploads.ts'
import type { Workspace } from '../workspace/contract.ts'
import type {
  Author,
  ChatSummary,
  Hit,
  JournalEvent,
  Listing,
  NoticeLevel,
  Pick,
  TurnOutcome,
  Uploaded,
  Widget,
} from './events.ts'
import type { Edit } from './queue.ts'
import type { Page } from './transcript.ts'

export interface Sending {
  /** The sender's own id for the message. One that is repeated is ignored. */
  key?: string
  /** The ids of uploads that go with it. */
  files?: string[]
  /** Whether it waits for a turn of its own, even where it could join the running one. */
  later?: boolean
  /** The key of a place, whose rules then hold for it as if it had been sent there. */
  place?: string
}

/** Whatever is left out is as for any new chat. */
export interface Opening {
  title?: string
  agent?: string
  project?: string
  trust?: Trust
  /** The key of the place that gets its cards and reports. That place goes on showing its own chat. */
  place?: string
}

/** How a chat's latest work came out. */
export interface Rest {
  outcome: TurnOutcome
  reason?: string
  /** The agent's last words, as Markdown. */
  answer: string
  /** One line on the files that changed, if any did. */
  changes?: string
}

export interface Checking {
  signal: AbortSignal
  /** As for a message. */
  place?: string
  /** In place of the project's. */
  command?: string
}

export interface Checked {
  /** One that was not allowed has `stopped`. */
  state: 'passed' | 'failed' | 'stopped'
  /** A line on how it ended, and then the end of its output. */
  report: string
}

/** What a plugin can do with chats. The caller checks who it is that asks. */
export interface ChatDesk {
  open(opening?: Opening): string
  /** The pinned first and then the most recently active, from after the chat `after`. */
  list(filter: { after?: string; archived?: boolean; limit: number }): ChatSummary[]
  /** With the number of its latest event. With no project of its own, it has the default. */
  get(id: string): ChatSummary & { seq: number; project: string | null }
  /** Nothing for no id, or for a chat that has been deleted, which `get` refuses. */
  find(id: string | undefined): (ChatSummary & { seq: number }) | undefined
  /** What a new chat can be given. The default project comes first. */
  choices(): { projects: string[]; places: { key: string; label: string }[] }
  /** For whoever keeps a place's key, which changes when a platform gives its room a new id. */
  onPlaceMoved(listener: (from: string, to: string) => void): void
  change(id: string, listing: Listing): void
  /** Deletes it with its workspace. Without `force`, one that is `unapplied` is refused. */
  remove(id: string, by: Person, force: boolean): Promise<void>
  /** The chats whose summaries change from now on. */
  watch(signal: AbortSignal): AsyncIterable<ChatSummary[]>
  /** The chats whose titles have all of these words, and the messages that do. The newest first. */
  search(words: string, limit: number): Promise<{ chats: ChatSummary[]; hits: Hit[] }>

  /** A prompt or a command, stored by the time that this returns. */
  send(id: string, person: Person, text: string, sending?: Sending): void
  /** Changes a prompt that waits, named by the `seq` of its event. */
  edit(id: string, seq: number, edit: Edit, by: Author): void
  withdraw(id: string, seq: number, by: Author): void
  /** Resolves once nothing runs or waits in it, and no card but one that offers to continue is open. */
  rest(id: string, signal: AbortSignal): Promise<Rest>
  /** Posts Markdown, once for each `key`, to the place where a chat began, unless that shows it. */
  report(id: string, key: string, markdown: string, picks?: Pick[]): void
  /** Starts the chat's agent, which then reports its options and commands to the journal. */
  wake(id: string): Promise<void>
  /** Begins to resume a dormant chat that someone has opened, if a slot is free. It never fails aloud. */
  warm(id: string): void
  /** Ends the chat's agent, in the middle of a turn too. Its next use starts a new one. */
  sleep(id: string): Promise<void>
  /** Runs `work` while the chat's agent is awake. A running turn goes on, and the next one waits. */
  withAgent<Result>(id: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result>
  /** What the account of the chat's agent has used, if the agent tells. It is woken for that. */
  quota(id: string): Promise<Quota | undefined>
  /** Runs the project's set-up command now, if that is due. Returns false if /stop ended it. */
  setUp(id: string, person: Person, asking: Omit<Checking, 'command'>): Promise<boolean>
  /** Runs the project's check, if it has one, once policy or a card allows it for this person. */
  check(id: string, person: Person, checking: Checking): Promise<Checked | undefined>

  /** The whole journal, as it is stored. */
  read(id: string): Iterable<JournalEvent>
  /** The journal after a cursor and then live, a page at a time. `everyMs` gathers and merges. */
  follow(
    id: string,
    after: number,
    signal: AbortSignal,
    everyMs?: number,
  ): AsyncIterable<JournalEvent[]>
  /** The transcript of the last turns, or of those that end at the event `upTo`. */
  page(id: string, turns: number, upTo?: number): Page
  /** The whole chat as Markdown. */
  export(id: string): string

  workspace(id: string): Promise<Workspace>
  /** Call it before a person changes the workspace, which then counts as in use and as unapplied. */
  noteWork(id: string): void
  /** Puts a file in the workspace, to go with a message. */
  upload(id: string, file: Arriving): Promise<Uploaded>
  discardUpload(id: string, upload: string): Promise<void>
  /** Sends a file of the chat's workspace to wherever the chat is shown. */
  sendFile(id: string, path: string, by: Author): Promise<void>
  /** A notice in plain text, with a sound, wherever the chat is shown. `checks` are pushed too. */
  say(id: string, level: NoticeLevel, text: string, checks?: 'passed' | 'failed'): void
  /** Chat apps get a link to it. */
  showWidget(id: string, widget: Widget, by: Author): void
}
