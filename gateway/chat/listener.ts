import type { Asking, Update } from '../agent/contract.ts'
import type { Listener } from '../agent/incoming.ts'
import type { Session } from '../agent/session.ts'
import type { Answer } from './events.ts'
import { Questions, type Asker, type QuestionParts } from './questions.ts'

/** Writes what one agent process says into its chat's journal, and passes its questions on. */
export class ChatListener implements Listener {
  readonly questions: Questions

  constructor(
    private readonly chat: string,
    session: Session,
    private readonly owner: Asker,
    private readonly parts: QuestionParts,
  ) {
    this.questions = new Questions(chat, session, owner, parts)
  }

  update(update: Update): void {
    const { chats, turns, budgets, journal } = this.parts
    const turn = this.owner.turn()
    switch (update.type) {
      case 'steered':
        return turn?.join(update.id)
      case 'settled':
        return this.questions.withdraw('the agent no longer waits for it.', update.toolId)
      case 'own_turn':
        return void this.owner.hold(update.ended)
      case 'busy':
        return void update.ended.finally(this.owner.keep())
      case 'next_step':
        return void this.questions.stopAtLimit(turn)
      case 'unheard':
        return chats.addNote(this.chat, update.text)
      case 'offer':
        return this.questions.offer(update.about, update.question)
      case 'title':
        chats.setTitle(this.chat, update.title)
        break
      case 'usage':
        chats.noteUsage(this.chat, update)
        if (update.credits) budgets.charge(this.chat, update.credits)
        break
      case 'prompt_id':
        if (turn && !turn.begun) turns.note(turn.id, { messageId: update.messageId })
        break
      case 'tool':
        if (update.tool.status === 'completed' || update.tool.status === 'failed')
          this.questions.finished(update.tool.id)
        if (turn) turn.begun = true
        break
      case 'text':
      case 'thought':
        if (turn) turn.begun = true
        break
      default:
    }
    journal.stream(this.chat, update)
  }

  ask(asking: Asking): Promise<Answer | undefined> {
    return this.questions.ask(asking)
  }
}
