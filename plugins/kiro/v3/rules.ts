// Makes v3 ask before every call. Among its rules ask beats allow, wherever each was written.
import { join } from 'node:path'
import {
  AgentError,
  asObjects,
  asText,
  messageOf,
  shell,
  type Capability,
  type Gap,
  type Params,
  type Peer,
  type Workspace,
} from '../../../gateway/api.ts'
import { causeOf } from '../cli.ts'
import { bucketOf, kiroHome } from '../folders.ts'

/** One rule each: a request is reported to name its rule's capability, so `all` would hide it. */
const CAPABILITIES = new Map<string, Capability>([
  ['fs_read', 'read'],
  ['fs_write', 'write'],
  ['shell', 'shell'],
  ['web_fetch', 'fetch'],
  ['web_search', 'fetch'],
  ['mcp', 'mcp'],
  ['subagent', 'other'],
  ['skill', 'other'],
  ['power', 'other'],
  ['context', 'other'],
  ['diagnostics', 'other'],
])
const RULES = [
  '# Postern writes this file whenever it starts Kiro.',
  'rules:',
  ...[...CAPABILITIES.keys()].map((name) => `  - capability: ${name}\n    effect: ask`),
].join('\n')
// Kiro reloads the file as it changes, so it must never be seen half written.
const WRITE = `
  mkdir -p "\${1%/*}"
  rm -rf "$1.draft"
  cat >"$1.draft"
  if [ -d "$1" ]; then rm -rf "$1"; fi
  mv -f "$1.draft" "$1"`
const LIST_MS = 10_000
const UPDATE = 'Update Kiro on the set-up page.'

/** Unconfined, the general rule file is the user's own, so these go in the project's. */
export async function writeRules(workspace: Workspace, isConfined: boolean): Promise<void> {
  const scope = isConfined ? 'settings' : join('workspace-roots', bucketOf(workspace))
  const file = join(kiroHome(workspace), scope, 'permissions.yaml')
  const written = await workspace.run(shell(WRITE, file), { input: `${RULES}\n` })
  if (written.code === 0) return
  throw new AgentError('failed', `Kiro’s ask rules cannot be written: ${causeOf(written)}`)
}

/** The rules of the open session, as Kiro lists them. */
export class Rules {
  gaps = unconfirmed('Kiro has not listed its rules yet.')
  private sessionId?: string
  private reading = Promise.resolve()

  constructor(
    private readonly peer: Peer,
    private readonly isConfined: boolean,
  ) {}

  open(sessionId: string | undefined): Promise<void> {
    this.sessionId = sessionId
    return this.refresh()
  }

  /** One reading at a time, so that the last word is the latest. It never rejects. */
  refresh(): Promise<void> {
    if (!this.sessionId) return this.reading
    return (this.reading = this.reading.then(() => this.read()))
  }

  private async read(): Promise<void> {
    const held = !this.gaps.length
    try {
      const params = { sessionId: this.sessionId }
      const { rules } = await this.peer.request('_kiro/permissions/list', params, LIST_MS)
      this.gaps = gapsIn(asObjects(rules))
      // A command has changed the file. Kiro will say when it has read it again.
      if (held && this.gaps.length) await writeRules(this.peer.workspace, this.isConfined)
    } catch (error) {
      this.gaps = unconfirmed(
        `Kiro’s rules could not be read back (${messageOf(error)}). ${UPDATE}`,
      )
    }
  }
}

function gapsIn(rules: Params[]): Gap[] {
  const holds = (name: unknown): boolean =>
    rules.some((rule) => rule.capability === name && isStrict(rule) && isBlanket(rule))
  const lacking = [...CAPABILITIES].filter(([name]) => !holds(name))
  const names = lacking.map(([name]) => name).join(', ')
  const why = `Kiro did not take Postern’s ask rules for ${names}, so its own rules decide. ${UPDATE}`
  // Such as `all`, which takes in whatever a later release adds.
  const wider = rules.filter(
    (rule) => !isStrict(rule) && !holds(rule.capability) && !isOurs(rule.capability),
  )
  return [
    ...[...new Set(lacking.map(([, capability]) => capability))].map((capability) => ({
      capability,
      why,
    })),
    ...wider.map(({ capability, source }): Gap => ({
      capability: 'other',
      why: `A Kiro rule from ${asText(source) ?? 'its own files'} allows “${String(capability)}”, for which Postern has no ask rule. Remove that rule.`,
    })),
  ]
}

function isOurs(capability: unknown): boolean {
  return capability === 'filesystem' || CAPABILITIES.has(String(capability))
}

function isStrict({ effect }: Params): boolean {
  return effect === 'ask' || effect === 'deny'
}

function isBlanket({ match, exclude }: Params): boolean {
  return [match, exclude].every((list) => list == null || (Array.isArray(list) && !list.length))
}

function unconfirmed(why: string): Gap[] {
  return [...new Set(CAPABILITIES.values())].map((capability) => ({ capability, why }))
}
