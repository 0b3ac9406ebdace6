// Who may answer a card, what counts as an answer, and the words for it.
import { requireApprover, requireOwner, type Person } from '../access/people.ts'
import type { Answer, Author, Card, Choice, Question } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { count } from '../text.ts'

const ANSWER_CHARS = 4000

export function choiceOf(card: Card): Choice | undefined {
  return card.choices.find((choice) => choice.id === card.answer?.choice)
}

export function choiceTo(effect: 'allow' | 'deny', { choices }: Question): string | undefined {
  return choices.find((choice) => choice.effect === effect)?.id
}

/** The least role that can say yes to a card. */
export function roleFor({ kind, ownerOnly }: Card): Person['role'] {
  if (kind === 'budget' || kind === 'config' || ownerOnly) return 'owner'
  return kind === 'permission' || kind === 'review' ? 'approver' : 'member'
}

/** Throws unless the card is open, and this person may make this choice on it. */
export function checkRight(card: Card, person: Person, choice?: Choice): void {
  const refusesCall = card.kind === 'permission' && choice?.effect === 'deny'
  const role = refusesCall ? 'approver' : roleFor(card)
  if (role === 'owner') requireOwner(person, 'answer this')
  if (role === 'approver') requireApprover(person, 'answer this')
  if (choice?.always) requireOwner(person, 'allow something for good')
  if (card.state !== 'open') throw new Refusal('conflict', `This card is closed. ${card.verdict}`)
}

/** The card, closed by this answer. */
export function answered(card: Card, person: Person, given: Answer): Card {
  const choice = card.choices.find((each) => each.id === given.choice)
  checkRight(card, person, choice)
  const text = given.text?.trim() || undefined
  if (!choice && !(card.typed && text && given.choice === undefined)) {
    const ids = card.choices.map((each) => each.id).join(', ')
    throw new Refusal('invalid', `That is not an answer to this card. Its choices are: ${ids}.`)
  }
  if (choice && text && choice.effect !== 'deny') {
    throw new Refusal('invalid', 'Only a Deny can carry a reason.')
  }
  if (text && text.length > ANSWER_CHARS) {
    throw new Refusal('too_large', `An answer can be at most ${ANSWER_CHARS} characters long.`)
  }

  for (const position of given.discard ?? []) checkFile(card, position)
  const discard = given.discard && new Set(given.discard)
  const files = card.files?.map((file, position) => ({
    ...file,
    keep: choice?.effect === 'allow' && (discard ? !discard.has(position) : file.keep),
  }))
  const by = { id: person.id, name: person.name }
  const closed: Card = {
    ...card,
    files,
    state: 'answered',
    answer: { choice: choice?.id, text, by },
  }
  return { ...closed, verdict: verdictOf(closed, by, text) }
}

export function checkFile({ files = [] }: Card, position: number): void {
  if (!files[position]) throw new Refusal('invalid', `This card has no file ${position + 1}.`)
}

function verdictOf(card: Card, by: Author, text: string | undefined): string {
  const choice = choiceOf(card)
  if (!choice) return `${by.name} answered: ${text}`
  const reason = text ? `: ${text}` : '.'
  if (card.files) {
    const discarded = card.files.filter(({ keep }) => !keep).length
    if (choice.effect === 'deny') return `${by.name} discarded every change${reason}`
    return `${by.name} ${discarded ? `discarded ${count(discarded, 'file')}, and kept the rest` : 'kept every change'}.`
  }
  if (choice.always) return `Allowed by ${by.name}, always in this ${choice.always}.`
  if (card.kind !== 'permission') return `${by.name} chose “${choice.label}”${reason}`
  return `${choice.effect === 'allow' ? 'Allowed' : 'Denied'} by ${by.name}${reason}`
}
