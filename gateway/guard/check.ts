// A check that a plugin asks for. It runs code that the agent can edit, so it is a call like any other.
import type { Decision } from '../../policy/contract.ts'
import { choiceOf } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import type { Checked, Checking } from '../chat/contract.ts'
import type { Card, Question } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Runners } from '../chat/runners.ts'
import type { Speaker } from '../chat/turns.ts'
import { runProjectCommand } from '../project/commands.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { PolicyDesk } from './contract.ts'
import type { Decisions } from './decisions.ts'
import type { Guard } from './guard.ts'

const QUESTION: Question = {
  kind: 'permission',
  about: 'check',
  title: 'Run the project’s check',
  text: 'It runs code that the agent can edit.',
  choices: [
    { id: 'allow', label: 'Allow', effect: 'allow' },
    { id: 'deny', label: 'Deny', effect: 'deny' },
  ],
}

export interface CheckParts {
  cards: Cards
  decisions: Decisions
  furnisher: Furnisher
  guard: Guard
  journal: Journal
  policy: PolicyDesk
  runners: Runners
}

export async function check(
  parts: CheckParts,
  chat: string,
  speaker: Speaker,
  { signal, command: given }: Checking,
): Promise<Checked | undefined> {
  const { furnisher, journal, runners } = parts
  const workspace = await runners.of(chat).seat.workspace()
  const command = given ?? furnisher.projectOf(workspace)?.check
  if (!command) return undefined
  // No turn begins while its card waits, so what runs is what was asked about.
  return runners.of(chat).errand(async (stop) => {
    const ending = AbortSignal.any([stop, signal])
    const refusal = await whyNot(parts, { chat, speaker, command }, ending)
    signal.throwIfAborted()
    if (refusal) {
      const report = `The check command (${command}) was not run. ${refusal}`
      journal.say(chat, 'warning', report)
      return { state: 'stopped', report }
    }
    journal.say(chat, 'info', `Running ${command}`)
    // No agent may have started here yet.
    await furnisher.setUp(workspace, ending)
    const { passed, report } = await runProjectCommand(workspace, 'check', command, ending)
    signal.throwIfAborted()
    journal.say(chat, passed ? 'info' : 'error', report)
    return { state: stop.aborted ? 'stopped' : passed ? 'passed' : 'failed', report }
  })
}

/** Nothing if policy, or a person on a card, allows it. */
async function whyNot(
  { cards, decisions, guard, policy }: CheckParts,
  { chat, speaker, command }: { chat: string; speaker: Speaker; command: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const act = { capability: 'shell', command } as const
  const { id: person, name, role, place } = speaker
  const situation = { chat, person, role, place, private: speaker.private }
  const decide = (): Promise<Decision> =>
    policy.test({ capability: 'shell', subject: command, ...situation })

  let decision = await decide()
  if (decision.effect === 'ask') {
    // One that a crash has left open is still the question.
    const isIt = (card: Card): boolean => card.about === QUESTION.about && card.command === command
    const asked =
      cards.open(chat).find(isIt) ??
      cards.raise(chat, guard.cardFor(chat, { ...QUESTION, command, act }, decision))
    decisions.record(chat, name, act, decision, asked.id)
    await cards.closed(asked, signal)
    cards.withdraw(asked, 'whatever asked has stopped.')
    const card = cards.get(asked.id)
    if (choiceOf(card)?.effect !== 'allow') return card.verdict ?? 'It was not allowed.'
    // A rule may have been added while the card waited.
    decision = await decide()
    if (decision.effect !== 'deny') return undefined
  }
  decisions.record(chat, name, act, decision)
  return decision.effect === 'deny' ? decision.reason : undefined
}
