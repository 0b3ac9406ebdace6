import type { IncomingMessage, ServerResponse } from 'node:http'

/** A request that has been let in. */
export interface Visit {
  request: IncomingMessage
  response: ServerResponse
  upgrading: boolean
  /** The preview's, as the visitor sees it. */
  origin: string
}

/** What a preview shows. */
export interface Content {
  /** Refuses if there is nothing to show. */
  check(): Promise<void>
  /** Throw a `Refusal` to say no. */
  serve(visit: Visit): Promise<void>
  close?(): void
}
