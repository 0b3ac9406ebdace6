import { EventEmitter } from 'node:events'
import {
  effects,
  type Act,
  type Cover,
  type Decision,
  type Situation,
  type Trust,
} from '../../policy/contract.ts'
import { decide, type Files } from '../../policy/index.ts'
import type { People, Person } from '../access/people.ts'
import type { Agents } from '../agent/agents.ts'
import { choiceOf } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import type { Chat, Chats } from '../chat/chats.ts'
import type { Card, Choice, Question } from '../chat/events.ts'
import type { Speaker } from '../chat/turns.ts'
import { messageOf } from '../errors.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { Grants } from './grants.ts'
import type { RuleFile } from './rule-file.ts'

export interface GuardParts {
  ruleFile: RuleFile
  grants: Grants
  chats: Chats
  cards: Cards
  agents: Agents
  people: People
  workspaces: Workspaces
}

/** Gives policy all that it needs to know of a chat, and puts its decisions into cards. */
export class Guard extends EventEmitter<{ always: [by: Person] }> {
  constructor(private readonly parts: GuardParts) {
    super()
    // Each agent process has a judge that listens.
    this.setMaxListeners(0)
    parts.cards.on('answered', (card) => this.keepAlways(card))
  }

  /** The level in force, which is lower than the chosen one where that cannot be had. */
  trustOf({ trust }: Pick<Chat, 'trust'>): Trust {
    return trust === 'auto' && !this.parts.people.mayRunUnattended ? 'edits' : trust
  }

  situationOf(chat: Chat, speaker: Speaker): Situation {
    const { id: person, role, place } = speaker
    const project = this.projectOf(chat) ?? ''
    return { trust: this.trustOf(chat), person, role, project, place, private: speaker.private }
  }

  /** Several people may have spoken in a turn, and then the strictest answer holds. Never throws. */
  async decide(act: Act, situations: Situation[], files: Files, chat?: Chat): Promise<Decision> {
    const { ruleFile, grants, agents } = this.parts
    try {
      const rules = await ruleFile.rules()
      const granted = (chat?.workspace ? grants.of(chat.workspace, 'always') : []).map(
        ({ id, subject }) => ({ id, cover: JSON.parse(subject) as Cover }),
      )
      const config = agents.find(chat?.agent ?? agents.defaultName)?.config
      const decisions = await Promise.all(
        situations.map((situation) => decide(rules, act, situation, files, granted, config)),
      )
      return decisions.reduce((one, other) => (severity(other) > severity(one) ? other : one))
    } catch (error) {
      return { effect: 'deny', reason: `The rules could not be applied. ${messageOf(error)}` }
    }
  }

  /** The agent's question, with the reason that it is asked and any "Always" that may be offered. */
  cardFor(chat: string, question: Question, { reason, offer, ownerOnly }: Decision): Question {
    const [first, ...others] = question.choices
    if (!offer?.length || first?.effect !== 'allow') return { ...question, reason, ownerOnly }
    const covered = offer.map(({ words }) => words).join('; and ')
    const always = (scope: 'chat' | 'project', where: string): Choice => {
      const [label, description] = [`Always in this ${scope}`, `Allow ${covered}${where}.`]
      return { id: `always-${scope}`, label, description, effect: 'allow', always: scope }
    }
    const project = this.projectOf(this.parts.chats.get(chat))
    const choices = [
      first,
      always('chat', ''),
      project ? always('project', `, in every chat on ${project}`) : [],
      others,
    ].flat()
    return { ...question, reason, ownerOnly, offer, choices }
  }

  /** A sentence for each way in which an agent was last seen to act unasked. */
  async unenforced(name: string): Promise<string[]> {
    const gaps = this.parts.agents.gapsOf(name)
    if (!gaps.length) return []
    const rules = await this.parts.ruleFile.rules()
    return [...Map.groupBy(gaps, ({ why }) => why)].map(([why, group]) => {
      const ids = new Set(group.flatMap(({ capability }) => rules.about(capability)))
      const kinds = group.map(({ capability }) => capability).join(', ')
      const named = ids.size ? `: ${[...ids].join(', ')}` : ''
      return `${why} So the rules on ${kinds} cannot be enforced${named}.`
    })
  }

  private projectOf({ workspace, project }: Chat): string | undefined {
    return workspace ? this.parts.workspaces.facts(workspace).origin?.name : (project ?? undefined)
  }

  private keepAlways(card: Card): void {
    const { chat, offer = [], answer } = card
    const scope = choiceOf(card)?.always
    if (!scope || !answer) return
    for (const cover of offer) {
      const [subject, words] = [JSON.stringify(cover), `Always allow ${cover.words}`]
      const wide = scope === 'project'
      this.parts.grants.add({ kind: 'always', subject, words, chat, wide, by: answer.by })
    }
    // Nobody else can press it.
    this.emit('always', { ...answer.by, role: 'owner' })
  }
}

/** Between two that ask, the one that a rule made counts for more. */
function severity({ effect, rule }: Decision): number {
  return 2 * effects.indexOf(effect) + Number(rule !== undefined)
}
