import type { Agent } from '../agent/contract.ts'
import { fileDiff } from '../agent/file-diff.ts'
import { choiceOf } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import type { Card, Question } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { count } from '../text.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { GrantKind, Grants } from './grants.ts'

const MAX_FILES = 200
const MAX_BYTES = 200_000

// Links are followed, as the agent would follow them. A NUL in a file is shown as a question mark.
const READ = `
  each='for file; do
    printf "%s\\0" "$file"
    git hash-object --stdin <"$file" || exit
    head -c ${MAX_BYTES + 1} "$file" | tr "\\0" "?"
    printf "\\0"
  done'
  for path; do
    [ ! -e "$path" ] || find -L "$path" -type f ! -size 0 -exec sh -c "$each" sh {} +
  done`

interface ConfigFile {
  path: string
  /** Stands for this very content at this very path. */
  subject: string
  text: string
}

/** Keeps an agent from starting. The card in it asks an owner. */
export class Unapproved extends Refusal {
  constructor(readonly question: Question) {
    super('forbidden', 'An owner must first answer the card on this project’s own agent settings.')
  }
}

/** A project's hooks, MCP servers and agent definitions run nothing until an owner has seen them. */
export class AgentConfig {
  constructor(
    private readonly grants: Grants,
    private readonly workspaces: Workspaces,
    private readonly checkpoints: Checkpoints,
    cards: Cards,
  ) {
    cards.on('answered', (card) => this.keepVerdict(card))
  }

  /** Takes out what has been refused, and throws at what is new. Returns a stamp of the rest. */
  async clear(agent: Agent, workspace: Workspace): Promise<string> {
    const files = await this.read(agent, workspace)
    if (!files.length) return ''
    const { direct = false } = this.workspaces.facts(workspace.id).origin ?? {}
    // Nothing is ever taken out of the user's own folder.
    const others = this.except('approved', files, workspace)
    const unseen = direct ? others : this.except('refused', others, workspace)
    if (unseen.length) throw new Unapproved(questionOn(unseen, agent, direct))
    if (!others.length) return stampOf(files)

    await this.checkpoints.setAside(
      workspace.id,
      others.map(({ path }) => path),
    )
    const left = await this.read(agent, workspace)
    const [stuck] = this.except('approved', left, workspace)
    if (stuck)
      throw new Refusal('conflict', `${stuck.path} was refused, and could not be taken out.`)
    return stampOf(left)
  }

  /** Whether the settings are still those that `clear` stamped, and still approved. */
  async holds(stamp: string, agent: Agent, workspace: Workspace): Promise<boolean> {
    const files = await this.read(agent, workspace)
    return stampOf(files) === stamp && !this.except('approved', files, workspace).length
  }

  private except(kind: GrantKind, files: ConfigFile[], { id }: Workspace): ConfigFile[] {
    const known = new Set(this.grants.of(id, kind).map(({ subject }) => subject))
    return files.filter(({ subject }) => !known.has(subject))
  }

  private async read(agent: Agent, workspace: Workspace): Promise<ConfigFile[]> {
    const { config = [] } = agent
    if (!config.length || workspace.id === this.workspaces.checks.id) return []
    const output = await runScript(workspace, READ, config)
    const files = [...output.matchAll(/([^\0]+)\0(\w+)\n([^\0]*)\0/g)].map(
      ([, path = '', hash, text = '']) => ({ path, subject: `${hash} ${path}`, text }),
    )
    if (
      files.length <= MAX_FILES &&
      files.every(({ text }) => Buffer.byteLength(text) <= MAX_BYTES)
    )
      return files
        .filter(({ path, text }) => !agent.isOwnConfig?.(path, text))
        .toSorted((one, other) => (one.path < other.path ? -1 : 1))
    const limits = `${MAX_FILES} files of ${MAX_BYTES / 1000} kB each`
    throw new Refusal(
      'too_large',
      `A card can show at most ${limits}. There is more in ${config.join(', ')}.`,
    )
  }

  private keepVerdict(card: Card): void {
    if (card.kind !== 'config' || !card.answer || !card.about) return
    const { subjects, direct } = JSON.parse(card.about) as { subjects: string[]; direct: boolean }
    const kind = choiceOf(card)?.effect === 'allow' ? 'approved' : 'refused'
    if (kind === 'refused' && direct) return
    for (const subject of subjects) {
      const file = `${subject.replace(/^\w+ /, '')} (content ${subject.slice(0, 7)})`
      const words =
        kind === 'approved' ? `Let the agent use ${file}` : `Keep ${file} from the agent`
      this.grants.add({ kind, subject, words, chat: card.chat, wide: true, by: card.answer.by })
    }
  }
}

function stampOf(files: ConfigFile[]): string {
  return files.map(({ subject }) => subject).join('\0')
}

function questionOn(files: ConfigFile[], { label }: Agent, direct: boolean): Question {
  const without = direct
    ? 'This chat works in the project’s own folder, so it cannot run without them.'
    : 'Go on without them. They stay in the project, and are kept out of its chats.'
  return {
    kind: 'config',
    title: `Let ${label} use this project’s own settings?`,
    text: `${count(files.length, 'file')} here could have it start programs or act with no card. Your answer holds for this exact content, until you revoke it with /always.`,
    diffs: files.map(({ path, text }) => fileDiff(path, '', text)),
    about: JSON.stringify({ subjects: files.map(({ subject }) => subject), direct }),
    choices: [
      { id: 'allow', label: 'Allow', effect: 'allow' },
      { id: 'deny', label: 'Deny', description: without, effect: 'deny' },
    ],
  }
}
