import { readFileSync } from 'node:fs'
import { basename } from 'node:path'

export const bundledRules: { name: string; text: string }[] = [
  new URL('rules/trust.cedar', import.meta.url),
  new URL('rules/always-ask.cedar', import.meta.url),
].map((file) => ({ name: basename(file.pathname), text: readFileSync(file, 'utf8') }))
