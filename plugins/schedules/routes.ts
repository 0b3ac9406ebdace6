import { z } from 'zod'
import { idOf, ownerRoutes, Refusal, route, type Host, type Route } from '../../gateway/api.ts'
import type { Schedules } from './schedules.ts'
import { plan, shownSchedule } from './shapes.ts'
import { requireSecret, webhookUrl } from './webhook.ts'

const started = z.object({ started: z.boolean().describe('If not, it follows the run under way') })

export function scheduleRoutes(host: Host, load: () => Promise<Schedules>): Route[] {
  const forOwners = ownerRoutes('see or change schedules', [
    route({
      name: 'GET /api/schedules',
      summary: 'The schedules with their runs, and the projects and places that one can be given',
      returns: z.object({
        schedules: z.array(shownSchedule),
        projects: z.array(z.string()),
        places: z.array(z.object({ key: z.string(), label: z.string() })),
      }),
      handle: async () => ({ schedules: (await load()).all(), ...host.chats.choices() }),
    }),
    route({
      name: 'GET /api/schedules/times',
      summary: 'The next times of a cron line',
      query: z.object({ cron: z.string().max(200), zone: z.string().max(100) }),
      returns: z.object({ times: z.array(z.string()) }),
      async handle({ query }) {
        const { comingTimes, readCron, readZone } = await import('./times.ts')
        return { times: comingTimes(readCron(query.cron), readZone(query.zone)) }
      },
    }),
    route({
      name: 'POST /api/schedules',
      summary: 'Adds a schedule',
      body: plan,
      returns: shownSchedule,
      handle: async ({ body }, _, owner) => (await load()).add(body, owner),
    }),
    route({
      name: 'PUT /api/schedules/:id',
      summary: 'Replaces what a schedule does. From then on it runs for whoever asked',
      body: plan,
      returns: shownSchedule,
      handle: async (request, _, owner) =>
        (await load()).change(idOf(request), request.body, owner),
    }),
    route({
      name: 'PATCH /api/schedules/:id',
      summary: 'Pauses or resumes a schedule',
      body: z.strictObject({ paused: z.boolean() }),
      returns: shownSchedule,
      handle: async (request, _, owner) =>
        (await load()).pause(idOf(request), request.body.paused, owner),
    }),
    route({
      name: 'DELETE /api/schedules/:id',
      summary: 'Deletes a schedule. Its chats stay',
      async handle(request, _, owner) {
        const schedules = await load()
        schedules.remove(idOf(request), owner)
        return {}
      },
    }),
    route({
      name: 'POST /api/schedules/:id/runs',
      summary: 'Runs a schedule now',
      returns: started,
      handle: async (request) => ({ started: (await load()).start(idOf(request), 'person') }),
    }),
    route({
      name: 'POST /api/schedules/:id/webhook',
      summary: 'Gives a schedule a new webhook secret, which is shown only now',
      returns: z.object({ url: z.string(), secret: z.string() }),
      handle: async (request, _, owner) => ({
        secret: (await load()).newSecret(idOf(request), owner),
        url: webhookUrl(host, idOf(request)),
      }),
    }),
    route({
      name: 'DELETE /api/schedules/:id/webhook',
      summary: 'Takes a schedule’s webhook away',
      async handle(request, _, owner) {
        const schedules = await load()
        schedules.dropSecret(idOf(request), owner)
        return {}
      },
    }),
  ])

  const trigger = route({
    name: 'POST /api/schedules/:id/trigger',
    summary: 'A schedule’s webhook. It takes that schedule’s secret, and no sign-in',
    body: 'any',
    returns: started,
    async serve(request) {
      const id = idOf(request)
      const schedules = host.hasDatabase() ? await load() : undefined
      await requireSecret(request, schedules?.secretHashOf(id))
      // GitHub sends this once, to see whether the address answers.
      if (!schedules || request.headers['x-github-event'] === 'ping') return { started: false }
      if (schedules.get(id).paused) throw new Refusal('conflict', 'This schedule is paused.')
      return { started: schedules.start(id, 'webhook') }
    },
  })
  return [...forOwners, trigger]
}
