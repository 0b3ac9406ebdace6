import { z } from 'zod'
import {
  idOf,
  capabilities,
  effects,
  ownerRoutes,
  route,
  trustLevels,
  type Host,
  type Route,
} from '../../gateway/api.ts'
import { partly } from './shapes.ts'

const capability = z.enum(capabilities)
const effect = z.enum(effects)
const phrase = z.string().max(1000).optional()
const scope = {
  project: phrase,
  place: phrase,
  role: z.enum(['owner', 'approver', 'member']).optional(),
}

const edit = z.strictObject({ text: z.string(), was: z.string().optional() })
const rule = z.strictObject({ effect, capability, match: phrase, ...scope })
const trial = z.strictObject({
  capability,
  subject: z.string(),
  trust: z.enum(trustLevels).optional(),
  chat: phrase,
  ...scope,
})
const logQuery = z.object({
  words: phrase,
  effect: effect.optional(),
  before: z.coerce.number().int().min(0).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
})

const book = z.object({
  text: z.string(),
  problem: z.string().optional(),
  bundled: z.array(z.object({ name: z.string(), text: z.string() })),
  unenforced: z.array(z.string()),
})
const decision = { effect, reason: z.string() }
const logged = partly('gateway/guard/contract.ts', { id: z.number(), at: z.number(), ...decision })
const grants = z.object({
  grants: z.array(partly('gateway/guard/contract.ts', { id: z.string(), words: z.string() })),
})

export function policyRoutes({ policy }: Host): Route[] {
  return ownerRoutes('see or change the policy', [
    route({
      name: 'GET /api/policy',
      summary: 'Your rules, the bundled ones, and what the agent cannot be held to',
      returns: book,
      handle: () => policy.read(),
    }),
    route({
      name: 'PUT /api/policy',
      summary: 'Replaces your rules. 409 if `was` is given and is no longer their text',
      body: edit,
      returns: book,
      async handle({ body }, _, owner) {
        await policy.save(body.text, body.was, owner)
        return policy.read()
      },
    }),
    route({
      name: 'POST /api/policy/rules',
      summary: 'Adds a rule to the end',
      body: rule,
      returns: z.object({ rule: z.string() }),
      handle: async ({ body }, _, owner) => ({ rule: await policy.add(body, owner) }),
    }),
    route({
      name: 'POST /api/policy/test',
      summary: 'Decides on a call, and runs nothing',
      body: trial,
      returns: partly('policy/contract.ts', { ...decision, rule: z.string().optional() }),
      handle: ({ body }) => policy.test(body),
    }),
    route({
      name: 'GET /api/policy/decisions',
      summary: 'The log of decisions, the newest first',
      query: logQuery,
      returns: z.object({ decisions: z.array(logged), more: z.boolean() }),
      async handle({ query: { limit, ...filter } }) {
        const found = await policy.log({ ...filter, limit: limit + 1 })
        return { decisions: found.slice(0, limit), more: found.length > limit }
      },
    }),
    route({
      name: 'GET /api/grants',
      summary: "Each Always, and each answer on a project's own agent settings",
      returns: grants,
      handle: () => ({ grants: policy.grants() }),
    }),
    route({
      name: 'DELETE /api/grants/:id',
      summary: 'Revokes one, and gives those that are left',
      returns: grants,
      handle(request, _, owner) {
        policy.revoke(idOf(request), owner)
        return { grants: policy.grants() }
      },
    }),
  ])
}
