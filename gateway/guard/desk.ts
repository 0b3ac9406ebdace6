import { capabilities, type Decision, type Situation } from '../../policy/contract.ts'
import { actFrom, bundledRules, noFiles, ruleFromForm } from '../../policy/index.ts'
import type { Audit } from '../access/audit.ts'
import type { Agents } from '../agent/agents.ts'
import type { Chats } from '../chat/chats.ts'
import type { Author } from '../chat/events.ts'
import type { Speaker } from '../chat/turns.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Projects } from '../project/projects.ts'
import type { Settings } from '../settings/settings.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { PolicyDesk, Trial } from './contract.ts'
import type { Decisions } from './decisions.ts'
import type { Grants } from './grants.ts'
import type { Guard } from './guard.ts'
import { RealPaths } from './real-paths.ts'
import type { RuleFile } from './rule-file.ts'

export interface DeskParts {
  guard: Guard
  ruleFile: RuleFile
  grants: Grants
  decisions: Decisions
  agents: Agents
  chats: Chats
  projects: Projects
  workspaces: Workspaces
  settings: Settings
  audit: Audit
  speakersOf(chat: string): Speaker[]
}

/** What the commands, the `postern` command and plugins do with policy. */
export function policyDesk(parts: DeskParts): PolicyDesk {
  const { guard, ruleFile, grants, decisions, agents, audit } = parts
  async function save(text: string, was: string | undefined, by: Author): Promise<void> {
    await ruleFile.save(text, was)
    audit.record('rules.saved', by, { text })
  }
  return {
    async read() {
      await ruleFile.follow()
      const unenforced = await guard.unenforced(agents.defaultName)
      return { text: ruleFile.text(), problem: ruleFile.problem, bundled: bundledRules, unenforced }
    },
    save,
    async add(form, by) {
      const [was, rule] = [ruleFile.text(), refusing(() => ruleFromForm(form)).trim()]
      if (was.includes(rule)) throw new Refusal('conflict', 'There is such a rule already.')
      await save(`${`${was.trimEnd()}\n\n${rule}`.trimStart()}\n`, was, by)
      return rule
    },
    test: (trial) => test(parts, trial),
    log: (filter) => decisions.search(filter),
    grants: () => grants.all(),
    revoke: (id, by) => grants.revoke(id, by),
  }
}

/** A call as people type it: a capability and its subject, or only a command. */
export function readTrial(text: string): Pick<Trial, 'capability' | 'subject'> {
  const [, first = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? []
  const capability = capabilities.find((each) => each === first.toLowerCase())
  return capability ? { capability, subject: rest } : { capability: 'shell', subject: text.trim() }
}

export function describeDecision({ effect, rule, reason }: Decision): string {
  return `${effect}${rule ? ` (${rule})` : ''}: ${reason}`
}

async function test(parts: DeskParts, trial: Trial): Promise<Decision> {
  const { guard, chats, projects, workspaces, settings } = parts
  const { capability, subject } = trial
  if (!subject.trim() && capability !== 'fetch')
    throw new Refusal('invalid', 'Say what to test: a command, a path, an address or a tool.')
  const chat = trial.chat ? chats.get(trial.chat) : undefined
  const origin = chat?.workspace ? workspaces.facts(chat.workspace).origin : undefined
  const place = trial.place ?? 'web'
  const situation: Situation = {
    trust: trial.trust ?? guard.trustOf(chat ?? settings.core),
    role: trial.role ?? 'owner',
    project: trial.project ?? origin?.name ?? projects.get(chat?.project ?? null)?.name ?? '',
    person: trial.person ?? '',
    place,
    private: trial.private ?? place === 'web',
  }
  const situations =
    chat && trial.asAgent
      ? parts.speakersOf(chat.id).map((speaker) => guard.situationOf(chat, speaker))
      : [situation]
  const act = refusing(() => actFrom(capability, subject))
  const files = chat?.workspace ? new RealPaths(workspaces.get(chat.workspace)) : undefined
  try {
    return await guard.decide(act, situations, files ?? noFiles, chat)
  } finally {
    void files?.close()
  }
}

/** Policy knows nothing of refusals, but what it throws here is about the user's input. */
function refusing<Result>(read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw new Refusal('invalid', messageOf(error))
  }
}
