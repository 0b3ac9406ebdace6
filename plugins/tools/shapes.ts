import { z } from 'zod'

const tool = z.object({
  name: z.string(),
  /** As it was asked for: `latest`, the start of a version, or a whole one. */
  wanted: z.string(),
  /** None until it has been installed. */
  version: z.string().optional(),
  pinned: z.boolean(),
  commands: z.array(z.string()),
  state: z.enum(['waiting', 'installing', 'removing', 'ready', 'failed']),
  /** What the latest order asked for, in the form that installs it. */
  order: z.string(),
  cancellable: z.boolean(),
  /** The last lines that the installer printed, while it runs or if it failed. */
  output: z.string(),
  error: z.string().optional(),
})

export const listing = z.object({
  tools: z.array(tool),
  languageServers: z.array(
    z.object({ language: z.string(), label: z.string(), tool: z.string(), enabled: z.boolean() }),
  ),
  /** Whether Debian packages can be added here. */
  debian: z.boolean(),
})

export const match = z.object({ name: z.string(), description: z.string() })

export type Tool = z.infer<typeof tool>
export type Listing = z.infer<typeof listing>
export type Match = z.infer<typeof match>
