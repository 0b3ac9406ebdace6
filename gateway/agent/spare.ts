import { addAbortListener } from 'node:events'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import { backoffMs } from '../deadline.ts'
import { messageOf } from '../errors.ts'
import { Unapproved } from '../guard/agent-config.ts'
import type { Log } from '../log.ts'
import type { Settings } from '../settings/settings.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Project, Projects } from '../project/projects.ts'
import { SETUP, type Workspaces } from '../workspace/workspaces.ts'
import type { Agents } from './agents.ts'
import type { Agent } from './contract.ts'
import type { Pool } from './pool.ts'
import type { Session } from './session.ts'

const REVIEW_MS = 30_000
// Copying and starting would compete with the first words of the chat that took the last spare.
const REFILL_MS = 300

/** All that a spare depends on. */
interface Conditions {
  /** A plugin whose settings change adds its agent anew, so this stands for those settings too. */
  agent: Agent
  stamp: string
}

interface Warm extends Conditions {
  session: Session
}

/** One workspace and session for the default project, made ahead so that a new chat starts at once. */
export class Spare {
  private next?: Promise<Warm | undefined>
  private timer?: NodeJS.Timeout
  private lastSeen?: string
  private failures = 0
  /** The stamp under which the project's own agent settings were found to lack approval. */
  private unapproved?: string
  private settingUp = new AbortController()
  private readonly stopping = new AbortController()

  constructor(
    private readonly agents: Agents,
    private readonly pool: Pool,
    private readonly workspaces: Workspaces,
    private readonly projects: Projects,
    private readonly furnisher: Furnisher,
    private readonly checkpoints: Checkpoints,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  start(): void {
    this.settings.on('change', () => this.refresh())
    for (const id of this.workspaces.unclaimed()) void this.remove(id)
    this.reviewIn(0)
  }

  stop(): void {
    this.stopping.abort()
    this.settingUp.abort()
    clearTimeout(this.timer)
  }

  /** The spare, if it is just what a chat would get by starting afresh now. */
  async claim(
    agentName: string,
    project: Project | undefined,
    signal: AbortSignal,
  ): Promise<Session | undefined> {
    const isDefault = project?.name === this.projects.get(null)?.name
    if (!isDefault || agentName !== this.agents.defaultName) return undefined
    const next = this.next
    this.next = undefined
    // If it is not ready, its set-up command is now this chat's, and so is the right to stop that.
    const { settingUp } = this
    const stopping = addAbortListener(signal, () => settingUp.abort())
    try {
      const warm = await next
      if (!warm) return undefined
      this.pool.use(warm.session)
      if (await this.isFresh(warm)) return warm.session
      await this.discard(warm)
      return undefined
    } finally {
      stopping[Symbol.dispose]()
      this.reviewIn(REFILL_MS)
    }
  }

  /** Looks at the spare soon, because something that it depends on has changed. */
  refresh(): void {
    this.unapproved = undefined
    this.failures = 0
    this.reviewIn(REFILL_MS)
  }

  private reviewIn(ms: number): void {
    clearTimeout(this.timer)
    if (!this.stopping.signal.aborted) this.timer = setTimeout(() => void this.review(), ms)
  }

  private async review(): Promise<void> {
    this.reviewIn(REVIEW_MS)
    const next = this.next
    const warm = await next
    const keep = warm && (await this.isWorthKeeping(warm))
    // It may have been claimed meanwhile.
    if (keep || this.next !== next) return
    this.next = undefined
    if (warm) await this.discard(warm)
    if (!this.settings.core.spare || this.next) return
    if (this.pool.hasRoom) this.next = this.make()
    else this.reviewIn(1000)
  }

  private async make(): Promise<Warm | undefined> {
    let id: string | undefined
    let stamp: string | undefined
    const settingUp = (this.settingUp = new AbortController())
    try {
      // Taken before the copy and the start, so that a change during either makes the spare stale.
      const conditions = await this.conditions()
      stamp = conditions.stamp
      if (stamp === this.unapproved) return undefined
      const project = this.projects.get(null)
      // A spare has no chat in which to raise a card.
      if (project?.setup && this.furnisher.mayBeEdited(project)) return undefined
      const workspace = await this.furnisher.create(project)
      id = workspace.id
      const isByPolicy = this.workspaces.facts(id).needsSetup === SETUP.byPolicy
      if (isByPolicy && this.furnisher.pendingSetup(workspace))
        throw new Error('policy must now decide on the set-up command')
      await this.furnisher.setUp(workspace, settingUp.signal)
      // The first takes longest. Should it fail, the chat's own will too, and say why.
      await this.checkpoints.take(id).catch(() => undefined)
      // It never waits for a slot: a chat that claimed it would wait too, and not be told.
      const busy = new AbortController()
      const signal = AbortSignal.any([this.stopping.signal, busy.signal])
      const onWait = (): void => busy.abort(new Error('every agent is at work'))
      const session = await this.agents.start(conditions.agent, workspace, { signal, onWait })
      this.pool.rest(session, { expires: false })
      this.failures = 0
      this.log.info('A spare is ready')
      return { ...conditions, session }
    } catch (error) {
      if (this.stopping.signal.aborted) return undefined
      if (!this.failures++) this.log.warn(`No spare could be made: ${messageOf(error)}`)
      if (error instanceof Unapproved) this.unapproved = stamp
      if (id) await this.remove(id)
      this.reviewIn(5 * backoffMs(this.failures))
      return undefined
    }
  }

  private async conditions(): Promise<Conditions> {
    const agent = this.agents.get(this.agents.defaultName)
    const { readable, startSeconds } = this.settings.core
    const stamps = await Promise.all([
      this.agents.check(agent),
      agent.stamp?.(),
      this.furnisher.stamp(this.projects.get(null)),
    ])
    const tools = this.agents.tools.offered().map(({ name }) => name)
    return { agent, stamp: JSON.stringify([stamps, tools, readable, startSeconds]) }
  }

  private async isFresh(warm: Warm): Promise<boolean> {
    const now = await this.conditions().catch(() => undefined)
    this.lastSeen = now?.stamp
    return warm.session.alive && now?.agent === warm.agent && now.stamp === warm.stamp
  }

  /** While someone keeps editing the project, each new spare would be stale before it was used. */
  private async isWorthKeeping(warm: Warm): Promise<boolean> {
    if (!this.settings.core.spare || !warm.session.alive) return false
    if (warm.agent !== this.agents.find(this.agents.defaultName)) return false
    const before = this.lastSeen
    return (await this.isFresh(warm)) || this.lastSeen !== before
  }

  private async discard({ session }: Warm): Promise<void> {
    await session.stop(true)
    void this.remove(session.workspace.id)
  }

  private async remove(id: string): Promise<void> {
    await this.workspaces.remove(id).catch((error: unknown) => {
      if (this.stopping.signal.aborted) return
      this.log.warn(`The unused workspace ${id} could not be removed: ${messageOf(error)}`)
    })
  }
}
