import { z } from 'zod'
import { secret } from '../../gateway/api.ts'

const key = secret(z.string().optional())
const url = z.url().optional()
const model = z.string().optional()
const variablesOfOne = z.record(z.string().regex(/^[a-z_]\w*$/i), z.string()).default({})

/** Those of the agents that come with Postern. */
const TAKEN = /^(kiro|demo|claude|codex|deepseek|gemini|opencode)$/

const fields = z.strictObject({
  label: z.string().optional(),
  command: z
    .string()
    .regex(
      /^(\/.*|[^\s/]+)$/,
      'expected a name on PATH or an absolute path; arguments go in "args"',
    ),
  args: z.array(z.string()).default([]),
  env: variablesOfOne,
  secrets: secret(variablesOfOne),
  modes: z.array(z.string()).default([]),
  config: z.array(z.string().regex(/^[^/-]/, 'expected a path within the project')).default([]),
})
export type Custom = z.infer<typeof fields>

const custom = z.record(z.string(), fields).check(({ value, issues }) => {
  for (const name of Object.keys(value)) {
    if (/^[a-z][a-z\d-]*$/.test(name) && !TAKEN.test(name)) continue
    const message = 'expected a name that no other agent has, in small letters, digits and dashes'
    issues.push({ code: 'custom', input: name, path: [name], message })
  }
})

export const schema = z.object({
  claudeApiKey: key,
  claudeUrl: url,
  claudeModel: model,
  codexApiKey: key,
  codexUrl: url,
  codexModel: model,
  deepseekApiKey: key,
  deepseekUrl: z.url().default('https://api.deepseek.com/anthropic'),
  deepseekModel: model,
  geminiApiKey: key,
  geminiUrl: url,
  geminiModel: model,
  opencodeApiKey: key,
  opencodeUrl: url,
  opencodeModel: model,
  custom: custom.default({}),
})
export type Settings = z.infer<typeof schema>

export const variables = {
  claudeApiKey: 'ANTHROPIC_API_KEY',
  claudeUrl: 'ANTHROPIC_BASE_URL',
  codexApiKey: 'OPENAI_API_KEY',
  codexUrl: 'OPENAI_BASE_URL',
  deepseekApiKey: 'DEEPSEEK_API_KEY',
  geminiApiKey: 'GEMINI_API_KEY',
  geminiUrl: 'GOOGLE_GEMINI_BASE_URL',
  opencodeApiKey: 'OPENCODE_API_KEY',
}
