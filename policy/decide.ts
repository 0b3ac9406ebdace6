import { subjectOf } from './acts.ts'
import { cite, isPath, type Check, type Doubt, type Facts } from './checks.ts'
import type { Act, Cover, Decision, Situation } from './contract.ts'
import { covers } from './covers.ts'
import { TooMuch, type Files } from './files.ts'
import { examine } from './findings.ts'
import { from, locate } from './paths.ts'
import type { Rule } from './rule-text.ts'
import type { Rules } from './rules.ts'
import { isWithin } from './within.ts'

const MAX_OFFER = 5

interface Grant {
  id: string
  cover: Cover
}

interface Judged extends Check {
  /** The strictest that matches. */
  rule?: Rule
}

/**
 * Allows a call, asks about it or denies it. It never throws: an error denies.
 * `config` is where the agent keeps its own settings in a project. Edits there always ask.
 */
export async function decide(
  rules: Rules,
  act: Act,
  situation: Situation,
  files: Files,
  grants: Grant[],
  config: string[] = [],
): Promise<Decision> {
  try {
    const { checks, doubts } = await examine(act, files)
    const strictest = rules.judge(situation)
    const judged = checks.map((check) => ({ ...check, rule: strictest(check.facts) }))
    const decision =
      denied(judged) ??
      (await configEdited(checks, config, files)) ??
      alwaysAsked(judged) ??
      doubted(doubts, rules, situation) ??
      allowed(judged, grants)
    const isReading = decision.effect === 'allow' && !doubts.length && checks.every(onlyReads)
    return isReading ? { ...decision, onlyReads: true } : decision
  } catch (error) {
    if (error instanceof TooMuch) return asksBecause(error.message)
    const cause = error instanceof Error ? error.message : String(error)
    return { effect: 'deny', reason: `It could not be checked against the rules: ${cause}.` }
  }
}

function onlyReads({ facts }: Check): boolean {
  if (facts.capability === 'shell') return facts.readOnly
  return facts.capability === 'read' || facts.capability === 'fetch'
}

function denied(judged: Judged[]): Decision | undefined {
  const found = judged.find(({ rule, weight }) => rule?.effect === 'deny' && weight !== 'guessed')
  return found?.rule && { effect: 'deny', rule: found.rule.id, reason: explain(found, found.rule) }
}

async function configEdited(
  checks: Check[],
  config: string[],
  files: Files,
): Promise<Decision | undefined> {
  const writes = checks.flatMap(({ facts }) => (facts.capability === 'write' ? facts.path : []))
  if (!writes.length || !config.length) return undefined
  // If one of them is a link, the settings are kept where that leads.
  const reals = await files.resolve(config.map((path) => from(files.folder, path)))
  const guarded = [...config, ...reals.map((real) => locate(real.path, files).path)]
  const lower = guarded.map((path) => path.toLowerCase())
  const edited = writes.find((written) => {
    const path = written.toLowerCase()
    return lower.some((own) => isWithin(path, own) || (path[0] !== '/' && isWithin(own, path)))
  })
  if (!edited) return undefined
  const reason = `Changing ${cite(edited)} can change what the agent runs, so an owner must allow it.`
  return { effect: 'ask', rule: 'agent-settings', reason, ownerOnly: true }
}

function alwaysAsked(judged: Judged[]): Decision | undefined {
  const restricted = judged.filter(({ rule }) => rule && rule.effect !== 'allow')
  const found = restricted.find(({ weight }) => weight !== 'guessed') ?? restricted[0]
  return found?.rule && { effect: 'ask', rule: found.rule.id, reason: explain(found, found.rule) }
}

function doubted(doubts: Doubt[], rules: Rules, situation: Situation): Decision | undefined {
  const of = (kind: Doubt['kind']): Doubt | undefined => doubts.find((one) => one.kind === kind)
  const binding = of('blind') ?? (situation.trust === 'auto' ? undefined : doubts[0])
  if (binding) return asksBecause(binding.why)

  const opaque = of('opaque')
  const rule = opaque && rules.couldConcernAnyCommand(situation)
  if (!rule) return undefined
  const why = `${opaque.why}, so it could break the rule ${cite(rule.id)}`
  return { ...asksBecause(why), rule: rule.id }
}

function allowed(judged: Judged[], grants: Grant[]): Decision {
  const needed = judged.filter(({ weight }) => weight === 'needed')
  const grantFor = (check: Check): Grant | undefined =>
    grants.find(({ cover }) => covers(cover, check))
  const unruled = needed.filter(({ rule }) => !rule)
  const open = unruled.filter((check) => !grantFor(check))
  if (open[0]) {
    const reason = `No rule allows ${describe(open[0].facts)} at this level of trust.`
    const offer = offerFor(open)
    return { effect: 'ask', reason, ...(offer && { offer }) }
  }

  const grant = unruled[0] && grantFor(unruled[0])
  if (grant) {
    const reason = `It was agreed to always allow ${grant.cover.words}.`
    return { effect: 'allow', rule: grant.id, reason }
  }
  const rule = needed[0]?.rule
  if (!rule) return asksBecause('it holds nothing to decide on')
  return {
    effect: 'allow',
    rule: rule.id,
    reason: rule.reason ?? `The rule ${cite(rule.id)} allows it.`,
  }
}

function offerFor(open: Check[]): Cover[] | undefined {
  const offer: Cover[] = []
  for (const check of open) {
    if (offer.some((cover) => covers(cover, check))) continue
    if (!check.cover || offer.push(check.cover) > MAX_OFFER) return undefined
  }
  return offer
}

function asksBecause(why: string): Decision {
  return { effect: 'ask', reason: `It asks because ${why}.` }
}

function explain({ facts, weight }: Check, { id, effect, reason }: Rule): string {
  const verb = effect === 'deny' ? 'denies' : 'always asks before'
  const hedge = weight === 'guessed' ? ', which this command may do' : ''
  const sentence = `The rule ${cite(id)} ${verb} ${describe(facts)}${hedge}`
  return reason ? `${sentence}: ${reason}` : `${sentence}.`
}

function describe(facts: Facts): string {
  if (isPath(facts)) {
    return `${facts.capability === 'read' ? 'reading' : 'changing'} ${cite(facts.path)}`
  }
  if (facts.capability === 'shell') return `running ${cite(facts.command)}`
  if (facts.capability === 'fetch') {
    return facts.host ? `fetching from ${facts.host}` : 'searching the web'
  }
  return `using ${cite(subjectOf(facts))}`
}
