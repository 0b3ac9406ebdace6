// A project's own commands run code that the agent can edit, so they are calls like any other.
import type { Decision } from '../../policy/contract.ts'
import { choiceOf } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import type { Chats } from '../chat/chats.ts'
import type { Card, Question } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Speaker } from '../chat/turns.ts'
import { SHUTDOWN } from '../errors.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Workspace } from '../workspace/contract.ts'
import { SETUP, type Workspaces } from '../workspace/workspaces.ts'
import type { PolicyDesk } from './contract.ts'
import type { Decisions } from './decisions.ts'
import type { Guard } from './guard.ts'

const TITLES = { check: 'Run the project’s check', 'set-up': 'Run the project’s set-up command' }

export interface PermitParts {
  cards: Cards
  chats: Chats
  decisions: Decisions
  furnisher: Furnisher
  guard: Guard
  journal: Journal
  policy: PolicyDesk
  workspaces: Workspaces
}

interface ProjectCall {
  chat: string
  speaker: Speaker
  about: keyof typeof TITLES
  command: string
}

/** Such a card is Postern's own question, so its answer is nothing to tell the agent. */
export function isPermit({ kind, about = '' }: Card): boolean {
  return kind === 'permission' && Object.hasOwn(TITLES, about)
}

/** Runs the set-up command if that is due. A refusal, like a failure, does not stop the chat. */
export async function setUp(
  parts: PermitParts,
  { chat, speaker, workspace }: { chat: string; speaker: Speaker; workspace: Workspace },
  signal: AbortSignal,
): Promise<void> {
  const { chats, furnisher, journal, workspaces } = parts
  const command = furnisher.pendingSetup(workspace)
  // Before its first turn, someone may have brought another chat's work in, as by a merge.
  const isChanged = (): boolean =>
    workspaces.facts(workspace.id).needsSetup === SETUP.byPolicy || chats.summary(chat).unapplied
  if (command && isChanged()) {
    const refusal = await whyNot(parts, { chat, speaker, about: 'set-up', command }, signal)
    signal.throwIfAborted()
    if (refusal) {
      journal.say(chat, 'warning', refusal)
      return workspaces.note(workspace.id, { needsSetup: SETUP.done })
    }
  }
  if (command) journal.say(chat, 'info', `Setting the workspace up: ${command}`)
  await furnisher.setUp(workspace, signal)
}

/** Nothing if policy, or a person on a card, allows it. Either way, the caller tells the chat. */
export async function whyNot(
  parts: PermitParts,
  call: ProjectCall,
  signal: AbortSignal,
): Promise<string | undefined> {
  let decision = await decide(parts, call)
  if (decision.effect === 'ask') {
    const card = await ask(parts, call, decision, signal)
    if (choiceOf(card)?.effect !== 'allow') return notRun(call, card.verdict)
    // A rule may have been added while the card waited.
    decision = await decide(parts, call)
    if (decision.effect !== 'deny') return undefined
  }
  return settle(parts, call, decision)
}

/** The same with no card, for what would start by itself. */
export async function whyNotUnasked(
  parts: PermitParts,
  call: ProjectCall,
): Promise<string | undefined> {
  return settle(parts, call, await decide(parts, call))
}

function decide({ policy }: PermitParts, call: ProjectCall): Promise<Decision> {
  const { id: person, role, place, private: isPrivate } = call.speaker
  const situation = { chat: call.chat, person, role, place, private: isPrivate }
  return policy.test({ capability: 'shell', subject: call.command, ...situation })
}

function settle(parts: PermitParts, call: ProjectCall, decision: Decision): string | undefined {
  const { chat, speaker, command } = call
  parts.decisions.record(chat, speaker.name, { capability: 'shell', command }, decision)
  return decision.effect === 'allow' ? undefined : notRun(call, decision.reason)
}

/** Returns the card once it is closed. */
async function ask(
  { cards, decisions, guard, journal }: PermitParts,
  { chat, speaker, about, command }: ProjectCall,
  decision: Decision,
  signal: AbortSignal,
): Promise<Card> {
  const isIt = (card: Card): boolean => card.about === about && card.command === command
  const early = unusedAnswer(journal, cards, chat)
  if (early && isIt(early)) return early

  const act = { capability: 'shell', command } as const
  const question: Question = {
    kind: 'permission',
    about,
    title: TITLES[about],
    text: 'It runs code that the agent can edit.',
    command,
    act,
    choices: [
      { id: 'allow', label: 'Allow', effect: 'allow' },
      { id: 'deny', label: 'Deny', effect: 'deny' },
    ],
  }
  // One that a crash has left open is still the question.
  const asked =
    cards.open(chat).find(isIt) ?? cards.raise(chat, guard.cardFor(chat, question, decision))
  decisions.record(chat, speaker.name, act, decision, asked.id)
  await cards.closed(asked, signal)
  if (signal.reason !== SHUTDOWN) cards.withdraw(asked, 'whatever asked has stopped.')
  return cards.get(asked.id)
}

/** One that came after a crash. It counts once, since acting on it writes a notice, and no turn later. */
function unusedAnswer(journal: Journal, cards: Cards, chat: string): Card | undefined {
  const event = journal.latest(chat, 'card')
  if (event?.card.state !== 'answered') return undefined
  const since = [journal.latest(chat, 'notice'), journal.latest(chat, 'turn_start')]
  return since.some((each) => each && each.seq > event.seq) ? undefined : cards.get(event.card.id)
}

function notRun({ about, command }: ProjectCall, why = 'It was not allowed.'): string {
  return `The ${about} command (${command}) was not run. ${why}`
}
