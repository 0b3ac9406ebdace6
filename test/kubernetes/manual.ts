import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../support/gateway.ts'

export const DEPLOY = join(ROOT, 'docs/deploy')

/** The manual's YAML example that has this key at its top. */
export function example(key) {
  const blocks = readFileSync(join(DEPLOY, 'README.md'), 'utf8').match(/(?<=```yaml\n)[^`]+/g)
  return blocks.find((block) => block.startsWith(`${key}:`))
}
