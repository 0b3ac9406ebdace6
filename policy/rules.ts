import type { Context } from '@cedar-policy/cedar-wasm/web'
import { bundledRules } from './bundled.ts'
import { isPath, type Facts } from './checks.ts'
import { capabilities, type Capability, type Situation } from './contract.ts'
import { TooMuch } from './files.ts'
import { Likeness, namesOf } from './likeness.ts'
import { readRules, RuleError, type Rule } from './rule-text.ts'
import { loadCedar, type Cedar } from './wasm.ts'

const REMEMBERED = 2000
/** For one decision. Each holds up the gateway for a fraction of a millisecond. */
const MAX_EVALUATIONS = 3000
const STRICTEST_FIRST = ['deny', 'ask', 'allow']

/** What a command may do that is not to be read from it, and what would not be known of that. */
const HIDDEN = {
  shell: ['command', 'program', 'readOnly'],
  read: ['path', 'name', 'parts', 'inside', 'swept'],
  write: ['path', 'name', 'parts', 'inside', 'swept'],
  fetch: ['url', 'host'],
}

let bundled: Rule[] | undefined
let loads = 0
/** Cedar keeps a parsed set until another takes its name. */
const parsedSets = new FinalizationRegistry<() => void>((forget) => forget())

/** The bundled rules and the user's. Throws a `RuleError` for the first bad one. */
export async function loadRules(userText: string): Promise<Rules> {
  const cedar = await loadCedar()
  // A test validates these. To do it here would add 100 ms and 7 MB to the first decision.
  bundled ??= readRules(cedar, bundledRules.map(({ text }) => text).join('\n'), {
    knownValid: true,
  })
  const own = readRules(cedar, userText)

  const taken = new Set(bundled.map((rule) => rule.id))
  const waivable = bundled.filter((rule) => rule.effect === 'ask').map((rule) => rule.id)
  for (const { id, line, waives } of own) {
    if (taken.has(id)) throw new RuleError(line, `Another rule already has the id "${id}".`)
    taken.add(id)
    if (waives !== undefined && !waivable.includes(waives)) {
      throw new RuleError(line, `@waives takes one of ${waivable.join(', ')}.`)
    }
  }
  return new Rules(cedar, own, bundled)
}

export class Rules {
  /** The user's first, so that theirs is the one named when several agree. */
  private readonly all: Rule[]
  private readonly likeness: Likeness
  private readonly remembered = new Map<string, Rule | undefined>()
  private readonly name = `rules-${++loads}`

  constructor(
    private readonly cedar: Cedar,
    private readonly own: Rule[],
    others: Rule[],
  ) {
    this.all = [...own, ...others]
    this.likeness = new Likeness(this.all)
    // Cedar spends time on every rule in a set, whatever its action.
    for (const capability of capabilities) {
      const name = `${this.name}-${capability}`
      const rules = this.all.filter((rule) => rule.capabilities.includes(capability))
      const parsed = cedar.preparsePolicySet(name, policySet(rules))
      if (parsed.type === 'failure') throw new Error(parsed.errors[0]?.message)
      parsedSets.register(this, cedar.preparsePolicySet.bind(undefined, name, {}))
    }
  }

  /** The ids of the deny and ask rules that concern a capability. */
  about(capability: Capability): string[] {
    return restrictions(this.all, capability).map((rule) => rule.id)
  }

  /** Gives the strictest rule that matches some facts. That throws if any rule fails. */
  judge(situation: Situation): (facts: Facts) => Rule | undefined {
    const prefix = JSON.stringify(contextOf(situation))
    let evaluations = 0
    const evaluate = (facts: Facts): Rule | undefined => {
      if (++evaluations > MAX_EVALUATIONS) throw new TooMuch('it has too many parts to check')
      return this.strictest(facts, situation)
    }
    return (facts) => {
      const key = isPath(facts)
        ? `${facts.capability} ${facts.inside} ${facts.swept} ${this.likeness.of(facts.path)}`
        : JSON.stringify(facts)
      return this.remember(prefix + key, () => evaluate(facts))
    }
  }

  /** One of the user's deny or ask rules that a command could break, if nothing is known of it. */
  couldConcernAnyCommand(situation: Situation): Rule | undefined {
    return this.remember(JSON.stringify(contextOf(situation)), () => {
      for (const [capability, attributes] of Object.entries(HIDDEN)) {
        const rules = restrictions(this.own, capability as Capability)
        if (!rules.length) continue
        const unknowns = attributes.map((arg) => [arg, { __extn: { fn: 'unknown', arg } }])
        const answer = this.cedar.isAuthorizedPartial({
          ...request(capability, { ...contextOf(situation), ...Object.fromEntries(unknowns) }),
          policies: policySet(rules),
        })
        if (answer.type === 'failure') throw new Error(answer.errors[0]?.message)
        const { satisfied, nontrivialResiduals, errored } = answer.response
        const possible = new Set([...satisfied, ...nontrivialResiduals, ...errored])
        const rule = rules.find(({ id }) => possible.has(id))
        if (rule) return rule
      }
      return undefined
    })
  }

  private strictest(facts: Facts, situation: Situation): Rule | undefined {
    const { capability, ...attributes } = facts
    const context = {
      ...contextOf(situation),
      ...attributes,
      ...(isPath(facts) && namesOf(facts.path)),
    }
    const answer = this.cedar.statefulIsAuthorized({
      ...request(capability, context),
      preparsedPolicySetId: `${this.name}-${capability}`,
    })
    if (answer.type === 'failure') throw new Error(answer.errors[0]?.message)
    // Cedar skips a rule that fails, which for a forbid would mean yes.
    const { reason, errors } = answer.response.diagnostics
    if (errors[0]) throw new Error(`rule ${errors[0].policyId}: ${errors[0].error.message}`)

    const matched = this.all.filter(({ id }) => reason.includes(id))
    const standing = matched.filter(({ id }) => !matched.some(({ waives }) => waives === id))
    const rank = (rule: Rule): number => STRICTEST_FIRST.indexOf(rule.effect)
    return standing.sort((one, other) => rank(one) - rank(other))[0]
  }

  private remember(key: string, find: () => Rule | undefined): Rule | undefined {
    if (this.remembered.has(key)) return this.remembered.get(key)
    const rule = find()
    if (this.remembered.size >= REMEMBERED) this.remembered.clear()
    if (key.length < 1000) this.remembered.set(key, rule)
    return rule
  }
}

function restrictions(rules: Rule[], capability: Capability): Rule[] {
  return rules.filter((rule) => rule.effect !== 'allow' && rule.capabilities.includes(capability))
}

function policySet(rules: Rule[]): { staticPolicies: Record<string, string> } {
  return { staticPolicies: Object.fromEntries(rules.map((rule) => [rule.id, rule.asPermit])) }
}

function contextOf({ trust, person, role, project, place, private: alone }: Situation): Context {
  return { trust, person, role, project: project.normalize(), place, private: alone }
}

function request(capability: string, context: Context) {
  return {
    principal: { type: 'Agent', id: 'agent' },
    action: { type: 'Action', id: capability },
    resource: { type: 'Workspace', id: 'workspace' },
    context,
    entities: [],
  }
}
