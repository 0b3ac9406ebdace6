import { GrammyError } from 'grammy'
import { SendError } from '../../gateway/api.ts'

const FOR_GOOD = [400, 403, 413]

export function says(error: unknown, words: RegExp): boolean {
  return error instanceof GrammyError && error.error_code === 400 && words.test(error.description)
}

/** Other errors, a wrong token among them, may pass, so the message is kept for another try. */
export function throwForOutbox(error: unknown): never {
  if (!(error instanceof GrammyError)) throw error
  const { error_code: code, description, parameters } = error
  if (code === 429) throw new SendError(description, (parameters.retry_after ?? 5) * 1000)
  const movedTo = parameters.migrate_to_chat_id?.toString()
  throw FOR_GOOD.includes(code) ? new SendError(description, undefined, { movedTo }) : error
}
