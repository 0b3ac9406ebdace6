// All that the app takes from the gateway.
export type * from '../../../gateway/chat/events.ts'
export type { Action as StepAction, ShownStep } from '../../../gateway/setup/contract.ts'
export * from '../../../gateway/chat/transcript.ts'
