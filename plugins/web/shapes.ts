// What the routes share. The compiler holds each route's result to its shape.
import { z } from 'zod'
import { trustLevels } from '../../gateway/api.ts'

// What an agent wrote must never run as a page of the app's origin.
export const INERT = { 'content-security-policy': "sandbox; default-src 'none'" }

export const author = z.object({ id: z.string(), name: z.string() })

export const chat = z.object({
  id: z.string(),
  title: z.string().nullable(),
  agent: z.string(),
  channel: z.string().nullable().describe('Where it began; null for a browser or a script'),
  state: z.enum(['idle', 'working', 'needs_you', 'deleted']),
  trust: z.enum(trustLevels),
  pinned: z.boolean(),
  archived: z.boolean(),
  unread: z.boolean(),
  unapplied: z.boolean().describe('Whether it may hold work that exists nowhere else'),
  createdAt: z.number(),
  activeAt: z.number(),
})

/** For a shape whose other fields a file of types defines. */
export function partly<Shape extends z.ZodRawShape>(
  file: string,
  shape: Shape,
): z.ZodObject<Shape> {
  return z.object(shape).meta({ additionalProperties: true, description: `See ${file}` })
}
