import { domainToASCII } from 'node:url'
import { readTool } from './acts.ts'
import type { Capability, Effect, RuleForm } from './contract.ts'
import { isAtHome } from './paths.ts'
import { readWord, spell } from './shell/words.ts'

/** Each `**` doubles the patterns. */
const MAX_GLOBSTARS = 4
const QUOTED = /'[^']*'|"[^"]*"|\\./g

/** People put the whole line in quotes, or mark it as code. */
const ENCLOSED = /^(["'`])((?:(?!\1).)+)\1$/s

/** The Cedar text of a rule. It has no id, so it is named by its line. */
export function ruleFromForm({ effect, capability, match, ...scope }: RuleForm): string {
  const conditions = (['project', 'place', 'role'] as const).flatMap((name) => {
    const value = scope[name]?.trim()
    return value ? [`context.${name} == ${quote(value)}`] : []
  })
  const line = match?.trim().replace(ENCLOSED, '$2')
  if (line) conditions.unshift(matching(capability, line, effect))

  const keyword = { allow: 'permit', ask: '@ask\nforbid', deny: 'forbid' }[effect]
  const head = `${keyword} (principal, action == Action::${quote(capability)}, resource)`
  return `${[head, ...conditions.map((condition) => `when { ${condition} }`)].join('\n')};\n`
}

function matching(capability: Capability, match: string, effect: Effect): string {
  switch (capability) {
    case 'read':
    case 'write':
      return matchingPath(match, effect)
    case 'shell':
      return matchingCommand(match, effect)
    case 'fetch': {
      // People paste whole addresses.
      const host = match.replace(/^[a-z]+:\/\/|\.?(:\d+)?([/?#].*)?$/gi, '')
      return like('host', domainToASCII(host) || host.toLowerCase())
    }
    case 'mcp': {
      const { server, tool } = readTool(match)
      return `${like('server', server)} && ${like('tool', tool || '*')}`
    }
    case 'other':
      return like('name', match)
  }
}

/** A rule sees one command at a time, with each word quoted in one way. */
function matchingCommand(match: string, effect: Effect): string {
  if (/[|&;<>]/.test(match.replace(QUOTED, ''))) {
    throw new Error('Each part of a command line is decided on by itself. Give just one command.')
  }
  const typed = match.match(new RegExp(`(${QUOTED.source}|\\S)+`, 'g')) ?? []
  const words = typed.map((word) => readWord(word).text)
  const starts = [spell(words)]
  // Whoever denies `git push --force` means `git push origin --force` too.
  const flag = words.findIndex((word) => word.startsWith('-'))
  if (effect !== 'allow' && flag > 0) starts.push(spell(words.toSpliced(flag, 0, '*')))
  return like('command', ...starts.flatMap((start) => [start, `${start} *`]))
}

/** A folder stands for all that is in it. */
function matchingPath(match: string, effect: Effect): string {
  const path = match.replace(/^(\.\/)+|\/+$/g, '')
  if (path === '.' || (!path && !match.startsWith('/'))) return 'context.inside'
  if (isAtHome(path)) {
    throw new Error('Each chat has a home folder of its own. Write /* for the ~, as in /*/.ssh')
  }
  if (/\{[^{,]*,[^{]*\}/.test(path))
    throw new Error('Only * is a wildcard. Add a rule for each choice.')
  const [first = '', ...others] = path.split('**/')
  if (others.length > MAX_GLOBSTARS) throw new Error(`A path may hold ${MAX_GLOBSTARS} ** at most.`)
  const patterns = others
    .reduce(
      (starts, piece) => starts.flatMap((start) => [start + piece, `${start}*/${piece}`]),
      [first],
    )
    .flatMap((pattern) => (pattern.endsWith('*') ? pattern : [pattern, `${pattern}/*`]))
  // `*.md` would match everywhere, and whoever allows it means the project's.
  const isConfined = effect === 'allow' && path.startsWith('*')
  return isConfined ? `context.inside && (${like('path', ...patterns)})` : like('path', ...patterns)
}

function like(attribute: string, ...patterns: string[]): string {
  return patterns.map((pattern) => `context.${attribute} like ${quote(pattern)}`).join(' || ')
}

/** A Cedar string, with whatever would not show spelled out. */
function quote(text: string): string {
  const escaped = text
    .toWellFormed()
    .replace(/["\\]/g, '\\$&')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)
  return `"${escaped}"`
}
