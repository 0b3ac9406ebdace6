import { dirname } from 'node:path'
import type { Readable } from 'node:stream'
import { readLines } from '../agent/lines.ts'
import { settlesWithin } from '../deadline.ts'
import { Refusal } from '../errors.ts'
import { oneLine } from '../text.ts'
import type { Child, Workspace } from '../workspace/contract.ts'
import { LONG_MS } from '../workspace/script.ts'
import { failureOf, finish, succeeded } from '../workspace/spawner.ts'
import type { Answer, Jobs } from './keeper/main.ts'

type Job = keyof Jobs
type Request<Name extends Job> = Parameters<Jobs[Name]>[0]
type Result<Name extends Job> = Awaited<ReturnType<Jobs[Name]>>

interface Running {
  child: Child
  /** Takes the answer to the job in hand. */
  hear?: (line: string) => void
  idle?: NodeJS.Timeout
}

/** Jobs come in bursts, and a keeper takes longer to start than to do most. So each stays a while. */
export class Keepers {
  private readonly running = new Map<string, Running>()

  constructor(private readonly stayMs: (id: string) => number) {}

  /** The caller sees to it that each keeper has one job at a time. */
  async run<Name extends Job>(
    keeper: Workspace,
    job: Name,
    request: Request<Name>,
  ): Promise<Result<Name>> {
    const stayMs = this.stayMs(keeper.id)
    const running = this.running.get(keeper.id) ?? (await this.start(keeper))
    const { child, idle } = running
    clearTimeout(idle)
    child.stdin.write(lineOf(job, request))
    const heard = new Promise<string>((resolve) => (running.hear = resolve))
    const next = Promise.race([heard, child.exited.then(() => '')])
    if (!(await settlesWithin(next, LONG_MS))) await child.stop(true)
    const answer = await next
    if (!answer) throw failureOf(await child.exited)
    running.idle = setTimeout(() => this.dismiss(keeper.id, running), stayMs).unref()
    return resultOf<Result<Name>>(answer)
  }

  private async start(keeper: Workspace): Promise<Running> {
    const child = await spawnIn(keeper)
    const running: Running = { child }
    readLines(
      child.stdout,
      Infinity,
      (line) => running.hear?.(line),
      () => undefined,
    )
    this.running.set(keeper.id, running)
    void child.exited.then(() => this.dismiss(keeper.id, running))
    return running
  }

  private dismiss(id: string, running: Running): void {
    if (this.running.get(id) === running) this.running.delete(id)
    running.child.stdin.end()
  }
}

/** Has the same program write files, with only the workspace's own rights. */
export async function restoreIn(
  workspace: Workspace,
  request: Request<'restore'>,
  contents: Readable,
): Promise<Result<'restore'>> {
  const child = await spawnIn(workspace)
  child.stdin.write(lineOf('restore', request))
  return resultOf(succeeded(await finish(child, { input: contents, timeoutMs: LONG_MS })).stdout)
}

async function spawnIn(place: Workspace): Promise<Child> {
  const { FILE } = await import('./keeper/main.ts')
  return place.spawn({
    command: process.execPath,
    // Room enough that walking a large workspace needs hardly any garbage collection.
    args: ['--min-semi-space-size=32', FILE, 'keeper'],
    readable: [dirname(FILE)],
    // It uses no network, and loading certificates would take longer than most jobs.
    env: { NODE_EXTRA_CA_CERTS: undefined, NODE_USE_ENV_PROXY: undefined },
  })
}

function lineOf(job: Job, request: unknown): string {
  return `${JSON.stringify({ job, request })}\n`
}

function resultOf<Value>(line: string): Value {
  const answer = JSON.parse(line) as Answer<Value>
  if ('result' in answer) return answer.result
  if (!answer.pastLimit) throw new Error(answer.problem)
  const cure = 'Add what undo need not cover to .gitignore.'
  throw new Refusal(
    'too_large',
    `No checkpoint can be taken: ${oneLine(answer.problem, 300)}. ${cure}`,
  )
}
