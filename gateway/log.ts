/** Structured logging, as pino has it: optional fields first, then the message. */
export type Log = Record<
  'debug' | 'info' | 'warn' | 'error',
  (fields: object | string, message?: string) => void
>
