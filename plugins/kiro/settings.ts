import { z } from 'zod'
import { secret } from '../../gateway/api.ts'
import { whyRefused } from './flags.ts'

export const schema = z.object({
  bin: z.string().optional(),
  apiKey: secret(z.string().optional()),
  engine: z.enum(['v3', 'v2']).default('v3'),
  args: z
    .array(z.string())
    .superRefine((args, context) => {
      const message = whyRefused(args)
      if (message) context.addIssue({ code: 'custom', message })
    })
    .default([]),
  telemetry: z.boolean().default(false),
  contentCollection: z.boolean().default(false),
  agentWorkflows: z.boolean().default(false),
  downloadUrl: z
    .url({ protocol: /^https?$/ })
    .default('https://prod.download.cli.kiro.dev/stable/'),
  /** A proxy that scans downloads can be silent for longer. */
  stallSeconds: z.number().positive().max(3600).default(60),
  mcpGatewayUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** Only a name, which the sandbox's proxy swaps for the real token. */
  mcpTokenName: z.string().optional(),
})

export const variables = {
  apiKey: 'KIRO_API_KEY',
  mcpGatewayUrl: 'MCP_GATEWAY_URL',
  mcpTokenName: 'MCP_SENTINEL_TOKEN_NAME',
}

export type Settings = z.infer<typeof schema>
