// The flags of `kiro-cli acp`: Postern's own, and those that a user may add.
const REFUSED: [RegExp, string][] = [
  [/^--(agent-e|engine|v\d)/, 'would switch the engine, which POSTERN_KIRO_ENGINE chooses'],
  [/^--trust|^-[a-z]*a/i, 'would let Kiro act without asking on a card'],
  [/^--(auth|login)/, 'would change how Kiro signs in, which /login does'],
]
const V2_ONLY = /^--(agent|model|effort)(=|$)/

export function acpFlags(engine: 'v2' | 'v3', extra: string[] = []): string[] {
  // Without --auth-method, older releases ask the client for tokens.
  const auth = engine === 'v3' ? ['--auth-method', 'cli'] : []
  return ['acp', '--agent-engine', engine, ...auth, ...wordsOf(extra)]
}

export function whyRefused(extra: string[]): string | undefined {
  for (const word of wordsOf(extra)) {
    const reason = REFUSED.find(([pattern]) => pattern.test(word))?.[1]
    if (reason) return `${word} ${reason}`
  }
  return undefined
}

/** v3 exits when it is given one of these. */
export function v2OnlyFlag(extra: string[]): string | undefined {
  return wordsOf(extra).find((word) => V2_ONLY.test(word))
}

/** People write `--model x` as one entry. A value with spaces needs an entry of its own. */
function wordsOf(extra: string[]): string[] {
  return extra.flatMap((entry) => (entry.startsWith('-') ? entry.split(/\s+/) : entry))
}
