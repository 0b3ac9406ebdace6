// All that the app takes from the gateway.
export type * from '../../../gateway/chat/events.ts'
export * from '../../../gateway/chat/transcript.ts'
