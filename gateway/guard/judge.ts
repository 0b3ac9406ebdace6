import type { Act, Decision } from '../../policy/contract.ts'
import { subjectOf } from '../../policy/index.ts'
import type { Person } from '../access/people.ts'
import { choiceTo } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import { reveal } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import type { Journal } from '../chat/journal.ts'
import type { Turn } from '../chat/turn.ts'
import type { Speaker, Turns } from '../chat/turns.ts'
import type { Log } from '../log.ts'
import { oneLine } from '../text.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import type { Decisions } from './decisions.ts'
import type { Guard } from './guard.ts'
import { RealPaths } from './real-paths.ts'
import type { RuleFile } from './rule-file.ts'

/** An agent that keeps trying must not flood the chat. The log has them all. */
const TOLD_PER_TURN = 5

// Asked from the nearest folder that exists, which may be in a submodule or behind a link.
const IGNORED = `for path; do (
    case $path in /*) ;; *) path=./$path ;; esac
    folder=\${path%/*}
    while [ ! -d "$folder/" ]; do folder=\${folder%/*}; done
    cd -P "$folder/" && git -c core.fsmonitor=false check-ignore -- "./\${path#"$folder"/}"
  ) || true; done`

export interface JudgeParts {
  guard: Guard
  ruleFile: RuleFile
  decisions: Decisions
  chats: Chats
  turns: Turns
  cards: Cards
  journal: Journal
  log: Log
}

/** Has policy decide on the calls of one agent process, in their order, and records the outcome. */
export class Judge {
  private readonly files: RealPaths
  private last: Promise<unknown> = Promise.resolve()
  private told = { turn: -1, denials: 0, problem: '' }
  /** The calls that an "Always" could let through, by the id of the card on which each waits. */
  private readonly asked = new Map<string, { act: Act; turn?: Turn }>()

  constructor(
    private readonly chat: string,
    private readonly workspace: Workspace,
    private readonly parts: JudgeParts,
  ) {
    this.files = new RealPaths(workspace)
    parts.guard.on('always', this.onAlways)
  }

  decide(act: Act, turn: Turn | undefined): Promise<Decision> {
    // Begun at the first call of any kind: an agent reads before it writes, and that hides the wait.
    const covered = turn?.isCovered() ?? false
    const decision = this.last.then(async () => {
      const { guard, chats } = this.parts
      const isHarmless = turn && (act.capability === 'read' || act.capability === 'fetch')
      // What could not be undone is not left to trust.
      const isSafe = isHarmless || ((await covered) && !(await this.escapesReview(act)))
      const wordsOnly = turn?.speakers.some((speaker) => speaker.wordsOnly)
      const lowered = isSafe && !wordsOnly ? {} : { trust: 'ask' as const }
      const chat = { ...chats.get(this.chat), ...lowered }
      const situations = this.speakers(turn).map((speaker) => guard.situationOf(chat, speaker))
      const decided = await guard.decide(act, situations, this.files, chat)
      // Even a call that leaves the files as they were may make a branch or a stash.
      if (!isHarmless && !decided.onlyReads) chats.setUnapplied(this.chat, true)
      return decided
    })
    this.last = decision.catch(() => undefined)
    return decision
  }

  record(
    act: Act,
    turn: Turn | undefined,
    decision: Decision,
    how: { card?: string; tellsAgent?: boolean } = {},
  ): void {
    const { decisions, journal, chats, ruleFile } = this.parts
    const names = this.speakers(turn).map(({ name }) => name)
    decisions.record(this.chat, names.join(', '), act, decision, how.card)
    if (how.card && decision.offer) this.stillAsked().set(how.card, { act, turn })
    const { problem = '' } = ruleFile
    if (problem && problem !== this.told.problem) journal.say(this.chat, 'warning', problem)
    this.told.problem = problem
    if (decision.effect !== 'deny') return

    const number = turn?.id.number ?? 0
    if (this.told.turn !== number) this.told = { turn: number, denials: 0, problem }
    if (++this.told.denials > TOLD_PER_TURN) return
    const text = reveal(`Denied: ${oneLine(subjectOf(act), 300)}\n${decision.reason}`)
    journal.say(this.chat, 'warning', text)
    if (how.tellsAgent) chats.addNote(this.chat, text)
  }

  close(): void {
    this.parts.guard.off('always', this.onAlways)
    this.asked.clear()
    void this.last.then(() => this.files.close())
  }

  private readonly onAlways = (by: Person): void => {
    this.allowCovered(by).catch((err: unknown) => {
      this.parts.log.warn({ err }, 'A card that an Always may cover is left open')
    })
  }

  /** Each is decided on anew, since a rule or a link may have changed while its card waited. */
  private async allowCovered(by: Person): Promise<void> {
    const { cards } = this.parts
    for (const [id, { act, turn }] of this.stillAsked()) {
      const { effect } = await this.decide(act, turn)
      if (effect === 'allow' && this.stillAsked().has(id))
        cards.answer(id, by, { choice: choiceTo('allow', cards.get(id)) })
    }
  }

  private stillAsked(): typeof this.asked {
    for (const id of this.asked.keys())
      if (this.parts.cards.find(id)?.state !== 'open') this.asked.delete(id)
    return this.asked
  }

  /** A review shows what checkpoints hold, and they hold no ignored file. */
  private async escapesReview(act: Act): Promise<boolean> {
    if (act.capability !== 'write' || this.parts.chats.get(this.chat).trust !== 'supervised')
      return false
    return (await runScript(this.workspace, IGNORED, act.paths).catch(() => 'unknown')) !== ''
  }

  /** What an agent does by itself, between turns, follows from the last one. */
  private speakers(turn: Turn | undefined): Speaker[] {
    return turn?.speakers ?? [this.parts.turns.lastSpeaker(this.chat)]
  }
}
