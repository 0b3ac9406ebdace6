import type { PatternElem } from '@cedar-policy/cedar-wasm/web'
import type { Rule } from './rule-text.ts'

/** A path as rules see it. Names are in lower case, as some file systems ignore case. */
export function namesOf(path: string): { name: string; parts: string[] } {
  const parts = path.toLowerCase().split('/').filter(Boolean)
  return { name: parts.at(-1) ?? '', parts }
}

/**
 * Tells which paths the rules cannot tell apart, so that a search of 20,000 files needs only a few
 * evaluations. Cedar can do just two things with a string: match it, and compare it to another.
 */
export class Likeness {
  private readonly literals = new Set<string>()
  /** The plain text around each wildcard, by the attribute that it is matched with. */
  private readonly patterns = { path: [] as string[][], name: [] as string[][] }
  /** Whether some rule compares two attributes, so that no literal gives the outcome away. */
  private subtle = false

  constructor(rules: Rule[]) {
    for (const rule of rules) {
      if (rule.capabilities.some((name) => name === 'read' || name === 'write')) {
        this.collect(rule.conditions)
      }
    }
  }

  /** The same for two paths only if every rule treats them alike. */
  of(path: string): string {
    if (this.subtle) return path
    const { name, parts } = namesOf(path)
    let key = this.literals.has(path) ? `${path}\0` : '\0'
    key += this.literals.has(name) ? `${name}\0` : '\0'
    for (const part of parts) if (this.literals.has(part)) key += `${part}/`
    this.patterns.path.forEach((pieces, at) => fits(path, pieces) && (key += `\0p${at}`))
    this.patterns.name.forEach((pieces, at) => fits(name, pieces) && (key += `\0n${at}`))
    return key
  }

  /** Walks Cedar's JSON form. A use of a path that is not known here makes the rules subtle. */
  private collect(node: unknown): void {
    if (typeof node === 'string') this.literals.add(node)
    if (!node || typeof node !== 'object') return
    if (attributeOf(node) || ('Var' in node && node.Var === 'context')) this.subtle = true

    for (const [operator, inner] of Object.entries(node)) {
      const { left, right, pattern } = Object(inner) as Operands
      const attribute = attributeOf(left)
      if (operator === '.' && isContext(left)) continue
      if (operator === 'like' && pattern && (attribute === 'path' || attribute === 'name')) {
        this.patterns[attribute].push(piecesOf(pattern))
      } else if (attribute && isLiteral(right) && COMPARISONS.has(`${attribute} ${operator}`)) {
        this.collect(right)
      } else if (operator === 'contains' && isLiteral(left) && attributeOf(right)) {
        this.collect(left)
      } else if (operator !== 'like') this.collect(inner)
      else this.collect(left)
    }
  }
}

const COMPARISONS = new Set([
  'path ==',
  'path !=',
  'name ==',
  'name !=',
  'parts contains',
  'parts containsAny',
  'parts containsAll',
])

interface Operands {
  left?: unknown
  right?: unknown
  attr?: string
  pattern?: PatternElem[]
}

function isContext(node: unknown): boolean {
  return (Object(node) as { Var?: string }).Var === 'context'
}

/** `path`, `name` or `parts`, if the node reads one of those from the context. */
function attributeOf(node: unknown): string | undefined {
  const { left, attr } = (Object(node) as { '.'?: Operands })['.'] ?? {}
  return isContext(left) ? ['path', 'name', 'parts'].find((name) => name === attr) : undefined
}

function isLiteral(node: unknown): boolean {
  const { Value: value, Set: members } = Object(node) as { Value?: unknown; Set?: unknown[] }
  return typeof value === 'string' || !!members?.every(isLiteral)
}

function piecesOf(pattern: PatternElem[]): string[] {
  const pieces = ['']
  for (const element of pattern) {
    if (element === 'Wildcard') pieces.push('')
    else pieces[pieces.length - 1] += element.Literal
  }
  return pieces
}

function fits(text: string, pieces: string[]): boolean {
  const first = pieces[0] ?? ''
  const last = pieces.at(-1) ?? ''
  if (pieces.length === 1) return text === first
  if (!text.startsWith(first) || !text.endsWith(last)) return false
  let at = first.length
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }
  return at <= text.length - last.length
}
