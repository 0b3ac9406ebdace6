// To Cedar any string will do, but a rule on the role "admin" would silently never apply.
import { trustLevels, type Capability } from './contract.ts'

/** Says what is wrong with a value, if an attribute can never hold it. */
type Objection = (value: string) => string | undefined

/** An attribute and the strings that it is compared with, in code whose strings are blanked out. */
const COMPARISON = new RegExp(
  [
    String.raw`context\.(\w+)\s*(?:[!=]=|like)\s*"`,
    String.raw`context\.(\w+)\.contains\w*\([\s"[\],]*\)`,
    String.raw`\[[\s",]*\]\s*\.contains\(context\.(\w+)\)`,
  ].join('|'),
  'g',
)
const STRING = /"((?:[^"\\]|\\[^])*)"/y

function oneOf(noun: string, choices: readonly string[]): Objection {
  return (value) =>
    choices.includes(value) || value.includes('*')
      ? undefined
      : `A ${noun} is one of ${choices.join(', ')}, and not "${value}".`
}

function fileName(value: string): string | undefined {
  if (value.includes('/')) return `"${value}" is more than one name. Compare it with context.path.`
  const plain = value.replace(/\\u\{\w+\}/g, '')
  if (plain === plain.toLowerCase()) return undefined
  return `Names are compared in lower case, so write "${value.toLowerCase()}".`
}

function path(value: string): string | undefined {
  if (!/^(\.\.?|~)\/|.\/$/.test(value)) return undefined
  return `No path looks like "${value}". Write one as "src/a.ts", "src/*" or "/etc/hosts".`
}

function host(value: string): string | undefined {
  if (!/[A-Z/\P{ASCII}]/u.test(value.replace(/\\u\{\w+\}/g, ''))) return undefined
  return `No host looks like "${value}". Write the name alone, in lower-case ASCII.`
}

const OF_CALLS: Record<string, Objection | undefined> = {
  trust: oneOf('level of trust', trustLevels),
  role: oneOf('role', ['owner', 'approver', 'member']),
  path,
  parts: fileName,
  host,
}

/** The first value in a rule that can never match. `code` is `text` with its strings blanked out. */
export function findMisfit(
  text: string,
  code: string,
  capabilities: readonly Capability[],
): { index: number; problem: string } | undefined {
  // The name of a tool is as its agent gives it.
  const objections = capabilities.includes('other') ? OF_CALLS : { ...OF_CALLS, name: fileName }
  const byAttribute = new Map(Object.entries(objections))
  for (const comparison of code.matchAll(COMPARISON)) {
    const objection = byAttribute.get(comparison.slice(1).join(''))
    for (const quote of comparison[0].matchAll(/"/g)) {
      const index = comparison.index + quote.index
      STRING.lastIndex = index
      const problem = objection?.(STRING.exec(text)?.[1] ?? '')
      if (problem) return { index, problem }
    }
  }
  return undefined
}
