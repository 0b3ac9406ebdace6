import { Refusal } from '../../gateway/api.ts'

const DEBIAN = 'apt:'
export const LATEST = 'latest'

// No [options], which can name commands to run, and nothing that could be read as a flag.
const TOOL =
  /^(?<name>(?:[a-z]+:@?)?[a-z\d][\w.+-]*(?:\/[\w.+-]+)*)(?:@(?<wanted>[a-z\d][\w.+-]*))?$/i
// scripts/packages.sh holds to the same.
const PACKAGE = /^[a-z\d][a-z\d+.-]{0,99}[a-z\d+]$/

/** Reads `node`, `node@22`, `npm:@scope/name@1.2.3` or `apt:tree`. */
export function parseTool(typed: string): { name: string; wanted: string } {
  // A phone begins with a capital. Only what follows a backend can need one.
  const text = typed.trim().replace(/^[^:@]+:?/, (start) => start.toLowerCase())
  const debian = packageOf(text)?.trim().toLowerCase()
  if (debian !== undefined) {
    if (PACKAGE.test(debian)) return { name: DEBIAN + debian, wanted: LATEST }
    const rule = 'with no version, option, pattern or path, and no - at its end'
    throw new Refusal('invalid', `Give one Debian package by its name alone, ${rule}.`)
  }
  const { name, wanted = LATEST } = TOOL.exec(text)?.groups ?? {}
  if (name && !name.includes('..')) return { name, wanted: wanted.replace(/^v(?=\d)/, '') }
  throw new Refusal('invalid', 'Name one tool, as in jq, node@22 or npm:prettier@3.6.2.')
}

/** The Debian package that a tool's name stands for, if it does. */
export function packageOf(name: string): string | undefined {
  return name.startsWith(DEBIAN) ? name.slice(DEBIAN.length) : undefined
}
