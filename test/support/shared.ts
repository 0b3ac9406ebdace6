import { existsSync } from 'node:fs'
import { join } from 'node:path'

/**
 * A folder of other people's test data, which is kept beside the checkout. Without it the test
 * is skipped with the reason; where REQUIRE_ALL_TESTS is set, as in CI, it fails instead.
 */
export function sharedFolder(name, context) {
  const folder = join(import.meta.dirname, '../../../shared', name)
  need(existsSync(folder), `../shared/${name} is missing`, context)
  return folder
}

export function need(present, reason, context) {
  if (present) return
  if (process.env.REQUIRE_ALL_TESTS) throw new Error(reason)
  context.skip(reason)
}
