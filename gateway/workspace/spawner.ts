import { delimiter } from 'node:path'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { settlesWithin } from '../deadline.ts'
import { Refusal } from '../errors.ts'
import {
  TERMINAL_VARIABLE,
  TOOLBOX_VARIABLE,
  WORKSPACE_VARIABLE,
  type Confinement,
  type FoundProgram,
  type Launch,
  type Site,
} from './confine/confinement.ts'
import type { Child, Exit, Program, RunOptions, RunResult, Toolbox } from './contract.ts'
import {
  isAlive,
  listProcesses,
  sendSignal,
  withDescendants,
  withJobs,
  type ProcessEntry,
} from './processes.ts'
import { startOnPipes, type Started } from './pipes.ts'
import { findProgram, inheritedEnvironment, interpreterOf, searchPath } from './programs.ts'
import { startOnTerminal } from './terminal.ts'

const OUTPUT_BYTES = 256 * 1024 * 1024
const EXIT_ON_EOF_MS = 1500
const EXIT_ON_SIGTERM_MS = 5000
// Otherwise files laid out as a bare repository could give even `git log` a program to run. This is
// the variable behind `git -c`: unlike GIT_CONFIG_COUNT, it outlasts a program's own git settings.
const NO_BARE_REPOSITORIES = { GIT_CONFIG_PARAMETERS: "'safe.bareRepository=explicit'" }

/** Starts every child of the gateway, and ends it with all that it started. */
export class Spawner {
  private readonly running = new Map<number, { child: Child; gate?: string; isTerminal: boolean }>()

  constructor(
    readonly confinement: Confinement,
    private readonly toolboxes: () => Toolbox[] = () => [],
  ) {}

  inWorkspace(site: Site, program: Program): Child {
    const confined = this.confinement.name !== 'none' || site.keep
    const env = {
      HOME: confined ? site.home : this.confinement.operatorHome(),
      TMPDIR: site.tmp,
      ...(program.withTools && this.pathWithTools()),
      ...program.env,
      ...NO_BARE_REPOSITORIES,
      [WORKSPACE_VARIABLE]: site.gate,
      ...(program.terminal && { [TERMINAL_VARIABLE]: '1' }),
    }
    return this.start(this.confinement.inWorkspace(site, found(program)), env, program, site)
  }

  asOperator(folder: string, program: Program): Child {
    const env = { HOME: this.confinement.operatorHome(), ...program.env }
    return this.start(this.confinement.asOperator(folder, found(program)), env, program)
  }

  /** The gate of the workspace in which this child of the gateway was started. */
  gateOf(pid: number): string | undefined {
    return this.running.get(pid)?.gate
  }

  hasTerminal({ gate }: Site): boolean {
    return this.running.values().some((each) => each.gate === gate && each.isTerminal)
  }

  /**
   * Kills what these workspaces run that no living child of the gateway accounts for.
   * With `onlyTerminals`, that is only what their terminals have left.
   */
  async killStrays(sites: Site[], onlyTerminals = false): Promise<void> {
    // A process can fork between the listing and the signal, so look again until none is left.
    for (let round = 0; round < 50; round++) {
      const strays = this.strays(listProcesses(), sites, onlyTerminals)
      if (!strays.length) return
      for (const { pid } of strays) sendSignal(pid, 'SIGKILL')
      await sleep(10)
    }
  }

  /** Kills all that a workspace runs, whoever started it. */
  async stopAllIn(site: Site): Promise<void> {
    const own = [...this.running.values()].filter(({ gate }) => gate === site.gate)
    await Promise.all(own.map(({ child }) => child.stop(true)))
    await this.killStrays([site])
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.running.values()].map(({ child }) => child.stop(true)))
  }

  private pathWithTools(): Program['env'] {
    const folders = this.toolboxes().map(({ folder }) => folder)
    return {
      PATH: [...folders, ...searchPath()].join(delimiter),
      [TOOLBOX_VARIABLE]: folders.join(delimiter),
    }
  }

  private strays(all: ProcessEntry[], sites: Site[], onlyTerminals: boolean): ProcessEntry[] {
    const terminals = [...this.running].flatMap(([pid, { isTerminal }]) =>
      isTerminal ? [pid] : [],
    )
    const accounted = new Set([
      ...withDescendants(all, this.running.keys()),
      ...withJobs(all, terminals),
    ])
    const strays = all.filter((entry) => {
      if (accounted.has(entry)) return false
      const gate = this.confinement.gateOf(entry, sites)
      const site = sites.find((each) => each.gate === gate)
      if (!site) return false
      // A daemon that a person started, such as a database, lasts until the last terminal closes.
      return this.confinement.isFromTerminal(entry) ? !this.hasTerminal(site) : !onlyTerminals
    })
    return withDescendants(
      all,
      strays.map((entry) => entry.pid),
    )
  }

  private launch(launch: Launch, own: Program['env'], { terminal }: Program, site?: Site): Started {
    const env = { ...inheritedEnvironment(), ...own }
    if (!terminal) return startOnPipes(launch, env)
    return startOnTerminal(launch, env, {
      size: terminal === true ? undefined : terminal,
      group: this.confinement.name === 'groups' ? site?.gid : undefined,
    })
  }

  private start(launch: Launch, env: Program['env'], program: Program, site?: Site): Child {
    const { pid, gone, ...ends } = this.launch(launch, env, program, site)
    const { stdin, exited } = ends
    const isTerminal = Boolean(program.terminal)
    const treeOf = isTerminal ? withJobs : withDescendants
    void gone.then(() => pid && this.running.delete(pid))

    const stop = async (now = false): Promise<void> => {
      if (!pid) return
      // Listed first: once a parent has gone, nothing links its children to it.
      const tree = this.running.has(pid) ? treeOf(listProcesses(), [pid]) : []
      const send = (name: NodeJS.Signals): void => {
        if (this.running.has(pid)) sendSignal(-pid, name)
        for (const entry of tree.filter(isAlive)) sendSignal(entry.pid, name)
      }
      if (!now) {
        stdin.end()
        if (!(await settlesWithin(exited, EXIT_ON_EOF_MS))) {
          send('SIGTERM')
          await settlesWithin(exited, EXIT_ON_SIGTERM_MS)
        }
      }
      send('SIGKILL')
      await exited
      // Closing a terminal must not end a server that the agent has left running beside it.
      if (site) await this.killStrays([site], isTerminal)
    }
    const child = { ...ends, stop }
    if (pid) this.running.set(pid, { child, gate: site?.gate, isTerminal })
    return child
  }
}

/** Feeds a child, and waits for its end and all of its output. */
export async function finish(
  child: Child,
  { input, timeoutMs = 60_000, signal }: RunOptions = {},
  encoding: BufferEncoding = 'utf8',
): Promise<RunResult> {
  const chunks: Buffer[] = []
  const collect = async (): Promise<void> => {
    let bytes = 0
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      bytes += chunk.length
      if (bytes > OUTPUT_BYTES) throw new Refusal('too_large', 'A program printed over 256 MiB.')
      chunks.push(chunk)
    }
  }
  const kill = (): void => void child.stop(true)
  if (signal?.aborted) kill()
  signal?.addEventListener('abort', kill)
  if (input instanceof Readable) input.pipe(child.stdin)
  else child.stdin.end(input)
  const done = Promise.all([child.exited, collect()])
  try {
    if (!(await settlesWithin(done, timeoutMs))) {
      throw new Refusal('unavailable', `A program did not finish within ${timeoutMs / 1000} s.`)
    }
    const [exit] = await done
    return { ...exit, stdout: Buffer.concat(chunks).toString(encoding) }
  } catch (error) {
    await child.stop(true)
    throw error
  } finally {
    signal?.removeEventListener('abort', kill)
  }
}

export function succeeded<Result extends Exit>(result: Result): Result {
  if (result.code === 0) return result
  throw failureOf(result)
}

export function failureOf({ stderr, signal, code }: Exit): Error {
  return new Error(stderr.trim() || `it ended with ${signal ?? code}`)
}

function found(program: Program): FoundProgram {
  const command = findProgram(program.command)
  if (!command) throw new Refusal('unavailable', `${program.command} is not installed.`)
  const args = program.args ?? []
  // An agent that is a script must keep its own Node, whichever one an owner has pinned for projects.
  const [name, ...flags] = program.withTools ? interpreterOf(command) : []
  const interpreter = name && findProgram(name)
  if (!interpreter) return { ...program, command, args }
  return { ...program, command: interpreter, args: [...flags, command, ...args], script: command }
}
