// All that the app takes from the gateway.
export type * from '../../../gateway/access/contract.ts'
export type * from '../../../gateway/budget/contract.ts'
export type * from '../../../gateway/chat/events.ts'
export { UPLOADS } from '../../../gateway/chat/events.ts'
export type * from '../../../gateway/guard/contract.ts'
export type * from '../../../policy/contract.ts'
export type { Action as StepAction, ShownStep } from '../../../gateway/setup/contract.ts'
export * from '../../../gateway/chat/transcript.ts'
