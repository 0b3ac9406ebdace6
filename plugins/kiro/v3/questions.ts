// Kiro's questions, in both of their forms. It takes a dismissal as leave to guess, so a question
// that is withdrawn cancels its turn first.
import {
  asObject,
  asObjects,
  asText,
  type Asking,
  type Choice,
  type Params,
  type Question,
} from '../../../gateway/api.ts'
import { metaOf } from './meta.ts'

type Cancel = () => Promise<void>

/** `_kiro/userInput`, which takes any words as its answer. */
export function askUserInput(params: Params, cancel: Cancel): Asking {
  const choices = asObjects(params.options).map(readOption)
  return {
    toolId: asText(params.toolCallId),
    question: { ...questionOf(params.question, choices), typed: true },
    async reply(given) {
      const answer = choices.find(({ id }) => id === given?.choice)?.label ?? given?.text
      if (answer !== undefined) return { action: 'answered', answer }
      await cancel()
      return { action: 'dismissed' }
    },
  }
}

/** Members may answer a question, so a request counts as one only if it has every mark of one. */
export function isQuestion(params: Params): boolean {
  const options = asObjects(params.options)
  const prefix = `${asText(asObject(params.toolCall).toolCallId)}-option-`
  const isAnswer = ({ kind, optionId }: Params): boolean =>
    kind === 'allow_once' && asText(optionId)?.startsWith(prefix) === true
  return !metaOf(params).consent && options.length > 0 && options.every(isAnswer)
}

/** A question in the form of a permission request. */
export function askChoice(params: Params, cancel: Cancel): Asking {
  const { toolCallId, title } = asObject(params.toolCall)
  const options = asObjects(params.options)
  const choices = options.map(({ name }, position) => readOption({ title: name }, position))
  return {
    toolId: asText(toolCallId),
    question: questionOf(title, choices),
    async reply(given) {
      const option = options[choices.findIndex(({ id }) => id === given?.choice)]
      if (option) return { outcome: { outcome: 'selected', optionId: option.optionId } }
      await cancel()
      return { outcome: { outcome: 'cancelled' } }
    },
  }
}

function questionOf(text: unknown, choices: Choice[]): Question {
  return { kind: 'choice', title: 'Kiro has a question', text: asText(text), choices }
}

/** Numbered, because Kiro's own ids are too long for some channels' buttons. */
function readOption(option: Params, position: number): Choice {
  const id = String(position + 1)
  const subOptions = asObjects(option.subOptions).flatMap(({ title }) => asText(title) ?? [])
  const notes = [
    option.recommended === true && 'Recommended.',
    asText(option.description),
    subOptions.length > 0 && `(${subOptions.join(', ')})`,
  ]
  const description = notes.filter(Boolean).join(' ') || undefined
  return { id, label: asText(option.title) ?? id, description }
}
