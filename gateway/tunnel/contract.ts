import type { Field } from '../setup/contract.ts'
import type { Program } from '../workspace/contract.ts'

/** What a line of a tunnel program's output means. */
export type TunnelNews =
  /** Visitors get through at this https address. */
  | { url: string }
  /** Why they do not. The program is left to try again. */
  | { down: string }
  /** Why they never will. The program is started afresh. */
  | { gone: string }

/** A build of a program for this system: the bare file, or a .tgz or .tar.gz that holds it. */
export interface Build {
  url: string
  sha256: string
  /** Its path in the archive, unless it is at the top. */
  path?: string
}

/**
 * A service that gives the gateway an address on the internet. It only describes its program:
 * fetching, running, restarting and announcing are the tunnel plugin's.
 */
export interface Tunnel {
  /** Lower case. The value of the setting `tunnel.provider`. */
  name: string
  label: string
  /** What it needs and what it gives, in a line or two. */
  about: string
  /** Whether each run gets an address of its own, so that more can run beside the app's. */
  disposable?: boolean
  /** Asked for on the set-up page, and handed to `configure` before the start. */
  fields?: Field[]
  /** Saves the values to its plugin's settings. Throw a `Refusal` to say what is wrong. */
  configure?(values: Record<string, string | undefined>): void
  /**
   * What forwards to the address `local`. A token goes in `env`, since chats can see command lines.
   * `files` are written, by name, to the folder where it starts.
   */
  program(local: string): Program & { files?: Record<string, string> }
  /** Fetched if the program is not on PATH. */
  build?: Build
  /** Makes a reader for the lines, of stdout and stderr, that one run prints. */
  reader(local: string): (line: string) => TunnelNews | undefined
  /** A header that the service ends with the visitor's address, whatever the visitor sent. */
  visitorHeader?: string
  /** The command that does the same on the host, with no secret in it. */
  onHost(local: string): string
}

/** How a carrier's tunnel stands. With neither member it is on its way. */
export interface Carried {
  url?: string
  problem?: string
}

/** Gives a local server other than the app an address of its own on the internet. */
export interface Carrier {
  name: string
  /** Whom the traffic passes through, for an owner to know before asking. */
  label(): string
  /** Keeps a tunnel to `local` open until `signal` aborts or the carrier stops, and then resolves. */
  carry(local: string, signal: AbortSignal, onChange: (state: Carried) => void): Promise<void>
}
