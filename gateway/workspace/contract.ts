import type { Readable, Writable } from 'node:stream'

export interface TerminalSize {
  cols: number
  rows: number
}

export interface Program {
  /** A name to find on PATH, or a path. */
  command: string
  args?: string[]
  /** Added to the allow-listed environment, which holds none of the gateway's secrets. */
  env?: Record<string, string | undefined>
  /** Files or folders outside the workspace that the program must read, besides its own. */
  readable?: string[]
  /** The one folder, relative to HOME, that every workspace shares: where the agent signs in. */
  signIn?: string
  /** Runs it on a terminal, of this size or a very wide one. All of its output is then on stdout. */
  terminal?: true | TerminalSize
  /** Puts the toolboxes first on the PATH of all that it starts. For people's and agents' commands. */
  withTools?: boolean
}

/** Programs that an owner has installed for every workspace. */
export interface Toolbox {
  name: string
  /** It goes on PATH, and need not exist yet. Keep it in `toolsFolder()`. */
  folder: string
  /** Those that an owner has turned on. After a change, call `agents.changed()`. */
  languageServers(): Promise<LanguageServer[]>
}

export interface LanguageServer {
  /** In lower case, such as `python`. */
  language: string
  /** A name on the toolbox's PATH. The server speaks over stdio. */
  command: string
  args: string[]
  /** Of the files that it knows, without the dot. */
  extensions: string[]
  /** The files that mark the top of a project. */
  markers: string[]
  /** The protocol's `initializationOptions`. */
  options?: object
}

export interface Exit {
  code: number | null
  signal: string | null
  /** The end of what it wrote to stderr. */
  stderr: string
}

export interface Child {
  stdin: Writable
  stdout: Readable
  /** Never rejects. */
  exited: Promise<Exit>
  /** Ends it and everything that it started: politely at first, unless `now`. */
  stop(now?: boolean): Promise<void>
  /** Only on a terminal. */
  resize?(size: TerminalSize): void
}

export interface RunOptions {
  input?: string | Uint8Array | Readable
  timeoutMs?: number
  /** Kills the program. */
  signal?: AbortSignal
}

export interface RunResult extends Exit {
  stdout: string
}

/**
 * A chat's own copy of a project. This is the only way in: each member runs confined, and data
 * crosses over pipes, so nothing that an agent plants there can act with the gateway's rights.
 */
export interface Workspace {
  readonly id: string
  /** The copy of the project, and where every program starts. A path for the confined side only. */
  readonly folder: string
  /** Its own home folder. It is HOME too, except without confinement, where the user's is. */
  readonly home: string
  /** Whether `folder` is the user's own, and no copy. */
  readonly direct: boolean
  spawn(program: Program): Promise<Child>
  /** Runs a program to its end, for a minute at most unless told otherwise. */
  run(program: Program, options?: RunOptions): Promise<RunResult>
  /** The bytes of a regular file within `folder`. Refuses paths and links that lead elsewhere. */
  read(path: string): Promise<Readable>
}
