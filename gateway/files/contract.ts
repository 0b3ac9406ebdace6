import type { Attachment } from '../delivery/contract.ts'

/** A file of a prompt. One with no channel has been uploaded, and `source` is its id. */
export type PromptFile = Attachment & { channel?: string }

export interface Sound {
  name: string
  type?: string
  content: Uint8Array
}

/** Turns voice notes into text. */
export interface Transcriber {
  name: string
  /** Throws a `Refusal`, which says how to set it up, if it cannot transcribe anything. */
  check(): void
  /** Throw a `Refusal` for a sound that will never work. After any other error the message is kept. */
  transcribe(sound: Sound, signal: AbortSignal): Promise<string>
}
