import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'

export const kitText = readFileSync(join(import.meta.dirname, '../../kit.yaml'), 'utf8')
export const kit = parse(kitText)

/** The config of one of the kit's capabilities, such as `volume@1`. */
export function capability(name) {
  return kit.capabilities.find(({ type }) => type === `com.docker.sandbox/${name}`)?.config
}
