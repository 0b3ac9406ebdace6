import type { z } from 'zod'
import type { Device } from '../access/contract.ts'
import type { Person } from '../access/people.ts'
import type { Agent } from '../agent/contract.ts'
import type { AgentTool } from '../agent/tool-server.ts'
import type { UsageDesk } from '../budget/contract.ts'
import type { PolicyDesk } from '../guard/contract.ts'
import type { Transcriber } from '../files/contract.ts'
import type { Command } from '../chat/commands/contract.ts'
import type { ChatDesk } from '../chat/contract.ts'
import type { Answer, Author, Card, Question, WaitingCard } from '../chat/events.ts'
import type { Channel } from '../delivery/contract.ts'
import type { Forge, ForgeDesk } from '../forge/contract.ts'
import type { Request, Route, VirtualHost } from '../http/contract.ts'
import type { Log } from '../log.ts'
import type { Ports } from '../ports/contract.ts'
import type { Check, ShownStep, Step } from '../setup/contract.ts'
import type { Database } from '../store/database.ts'
import type { Carrier, Tunnel } from '../tunnel/contract.ts'
import type { WorkDesk } from '../work/contract.ts'
import type { Child, Toolbox, Workspace } from '../workspace/contract.ts'
import type { Census } from './census.ts'

/** A tab of the workbench. The web app draws it with `web/src/lib/panels/<name>/Panel.svelte`. */
export interface Panel {
  name: string
  label: string
}

/** The extension points, and what each takes. */
export interface Items {
  agent: Agent
  carrier: Carrier
  channel: Channel
  check: Check
  command: Command
  forge: Forge
  panel: Panel
  route: Route
  step: Step
  tool: AgentTool
  toolbox: Toolbox
  transcriber: Transcriber
  tunnel: Tunnel
  virtualHost: VirtualHost
}

export interface Plugin<Schema extends z.ZodObject = z.ZodObject> {
  /** Its key in config.json, and the middle of its variables' names. */
  name: string
  settings: Schema
  /** For settings whose variable has a well-known name, such as a platform's token. */
  variables?: { [Key in keyof Schema['shape']]?: string }
  /**
   * Adds the plugin's items. It is run again when its settings change or one of its channels fails.
   * Import heavy libraries in here, and only if the settings turn the plugin on.
   */
  setup(host: Host, settings: z.infer<Schema>): void | Promise<void>
}

/** What a plugin is given. All that it adds is taken back when `signal` aborts. */
export interface Host {
  log: Log
  signal: AbortSignal
  /** Resolves once the gateway serves, which it never does for a command such as `postern backup`. */
  serving: Promise<void>
  add<Point extends keyof Items>(point: Point, item: Items[Point]): void
  items<Point extends keyof Items>(point: Point): Items[Point][]
  /** Says what is wrong with the plugin, for /status and the log. No argument means all is well. */
  report(problem?: string): void
  /** What was last reported, or why one of the plugin's channels has given up. */
  problem(): string | undefined
  /** `fetch` with the proxy settings. Its errors name the host and the cause, and never the path. */
  fetch(url: string | URL, init?: RequestInit): Promise<Response>
  /** Hides the secrets of all settings, in text that is about to leave the gateway. */
  mask(text: string): string
  /** Writes to the audit log. */
  audit(event: string, by: Author, details?: object): void
  /** Changes the plugin's settings in config.json, which restarts it. `undefined` removes a key. */
  save(changes: Record<string, unknown>): void
  /** Whether the environment sets this key, so that `save` would be refused. */
  isFixed(key: string): boolean
  /** A folder for what the plugin installs. Every workspace can read it, and none can write it. */
  toolsFolder(): string
  /** Where plugins run programs that hold a secret. No agent runs there, and no chat can look in. */
  backstage(): Workspace
  /** Where other people's installers run. It alone can write its `folder`, which every workspace can read. */
  installer(): Workspace
  /** A folder that an owner has named, confined as a workspace is. Refuses the state and chats' own. */
  granted(folder: string): Workspace
  /** Runs a shell script with the rights and HOME of whoever runs Postern, to read their settings. */
  asOperator(script: string): Child
  /** The ports on which a chat's workspace listens. Keep it: it remembers what it has proved. */
  ports(workspace: Workspace): Ports
  /** The plugin's own tables. Entry N of `migrations` takes them to version N + 1. */
  database(migrations: string[]): Database
  /** Whether it has ever opened them. A plugin that has not can leave them shut until it is used. */
  hasDatabase(): boolean
  /** How the gateway stands, for an owner to see. */
  status(): Promise<{ agent: string; ready: boolean; confinement: string; problems: string[] }>
  census(): Census

  agents: {
    /** An empty workspace of no chat, for running an agent's own commands. */
    checks: Workspace
    /** If not, programs run with the user's real HOME. */
    confined: boolean
    defaultName(): string
    /** Opens a session in `checks`. It counts as idle, so it goes when a chat needs its slot. */
    startIdle(name: string): Promise<{ id: string; stop(): Promise<void> }>
    /** Call it after a sign-in, sign-out or install: idle agents go, and kept messages run. */
    changed(): Promise<void>
  }

  address: {
    /** Where the gateway listens, once it serves. */
    local(): string | undefined
    /** Where it is reached from outside, if it is. */
    outside(): string | undefined
    /**
     * Has it answer under this address too, and put it in links, until the result is called.
     * `visitorHeader` is as for a tunnel.
     */
    publish(url: string, visitorHeader?: string): () => void
    /** Changes the setting `publicUrl`. */
    save(url: string | undefined): void
  }

  devices: {
    /** The browsers and made tokens that are signed in. */
    all(): Device[]
    /** Refuses a request that is not signed in, for a route that lets others in too. */
    require(request: Request): Person
    /** Calls back once if whoever made this request is signed out before `until` aborts. */
    onSignOut(request: Request, until: AbortSignal, listener: () => void): void
  }

  people: {
    /** Their role now. Nothing for someone who is on no list, as browsers and scripts never are. */
    identify(author: Author): Person | undefined
    /** Refuses work that nobody watches where chats cannot be confined. `what` names that work. */
    admitUnattended(what: string): void
  }

  owners: {
    /** The ids of a channel's owners. */
    on(channel: string): string[]
    /** A one-time code. Whoever sends `/pair <code>` in a private chat becomes an owner. */
    invite(): string
    /** Plain text for their private chats, with a file of a few kilobytes where the channel takes one. */
    tell(text: string, file?: { name: string; content: Uint8Array }): void
  }

  setup: {
    steps(): Promise<ShownStep[]>
    act(step: string, action: string, values: Record<string, string>, by: Person): Promise<void>
  }

  chats: ChatDesk
  work: WorkDesk
  forges: ForgeDesk

  cards: {
    /** Resolves with the closed card. If the plugin stops first, the card is withdrawn. */
    ask(chat: string, question: Question): Promise<Card>
    answer(id: string, person: Person, answer: Answer): Card
    /** Marks one file of an open review, by its position, to be kept or discarded. */
    mark(id: string, person: Person, position: number, keep: boolean): Card
    /** The open cards of every chat, the oldest first. */
    waiting(): WaitingCard[]
  }

  policy: PolicyDesk
  usage: UsageDesk
}

/** Only gives `setup` the type of its settings. */
export function definePlugin<Schema extends z.ZodObject>(plugin: Plugin<Schema>): Plugin<Schema> {
  return plugin
}
