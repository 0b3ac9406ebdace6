import { z } from 'zod'
import {
  capabilities,
  effects,
  ownerRoutes,
  parseRequest,
  trustLevels,
  type Host,
  type Route,
} from '../../gateway/api.ts'
import { idOf } from './chats.ts'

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

export function policyRoutes({ policy }: Host): Route[] {
  return ownerRoutes('see or change the policy', {
    'GET /api/policy': () => policy.read(),
    async 'PUT /api/policy'(request, owner) {
      const { text, was } = parseRequest(edit, request.body)
      await policy.save(text, was, owner)
      return policy.read()
    },
    'POST /api/policy/rules': async (request, owner) => ({
      rule: await policy.add(parseRequest(rule, request.body), owner),
    }),
    'POST /api/policy/test': (request) => policy.test(parseRequest(trial, request.body)),
    async 'GET /api/policy/decisions'(request) {
      const { limit, ...filter } = parseRequest(logQuery, request.query)
      const found = await policy.log({ ...filter, limit: limit + 1 })
      return { decisions: found.slice(0, limit), more: found.length > limit }
    },
    'GET /api/grants': () => ({ grants: policy.grants() }),
    'DELETE /api/grants/:id'(request, owner) {
      policy.revoke(idOf(request), owner)
      return { grants: policy.grants() }
    },
  })
}
