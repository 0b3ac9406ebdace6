// What the API says of servers.
import { z } from 'zod'

const about = { name: z.string(), description: z.string().optional() }

const liveSchema = z.object({
  state: z.enum(['connecting', 'connected', 'needs_sign_in', 'failed', 'disabled']),
  error: z.string().optional(),
  tools: z.array(z.object(about)),
  prompts: z.array(
    z.object({
      ...about,
      title: z.string(),
      arguments: z.array(z.object({ ...about, required: z.boolean() })),
    }),
  ),
  resources: z.array(z.object({ ...about, uri: z.string() })),
})

export const listSchema = z.object({
  servers: z.array(
    z.object({
      name: z.string(),
      source: z.enum(['added', 'own', 'edited', 'sandbox']),
      /** As mcp.json has it, with each secret hidden. */
      entry: z.record(z.string(), z.unknown()),
      disabled: z.boolean(),
      autoApprove: z.boolean(),
      signedIn: z.boolean(),
      /** What the entry refers to, as in `${TOKEN}`, that no chat has. */
      unset: z.array(z.string()),
      live: liveSchema.optional(),
    }),
  ),
  /** The latest. It has an `error` if it failed, and a `url` while it waits. */
  signIn: z
    .object({ server: z.string(), url: z.string().optional(), error: z.string().optional() })
    .optional(),
  problems: z.array(z.string()),
})

export type Live = z.infer<typeof liveSchema>
export type ServerList = z.infer<typeof listSchema>
