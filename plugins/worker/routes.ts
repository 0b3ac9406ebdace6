import { z } from 'zod'
import { idOf, ownerRoutes, route, type Route } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'
import { repoChange, repoName, settings } from './settings.ts'
import { board } from './shapes.ts'

export function workerRoutes(desk: () => Promise<Desk>): Route[] {
  const query = z.object({ name: repoName })
  const change = async (act: (desk: Desk) => void | Promise<void>): Promise<object> => {
    await act(await desk())
    return {}
  }
  return ownerRoutes('see or change the worker', [
    route({
      name: 'GET /api/worker',
      summary: 'The worker’s jobs, repositories and settings',
      returns: board,
      handle: async () => (await desk()).board(),
    }),
    route({
      name: 'PATCH /api/worker',
      summary: 'Changes the settings that hold for all of its repositories',
      body: z.strictObject({
        authors: settings.shape.authors.unwrap().optional(),
        subscriptions: settings.shape.subscriptions.unwrap().optional(),
      }),
      handle: ({ body }, _, owner) => change((each) => each.saveCommon(body, owner)),
    }),
    route({
      name: 'PUT /api/worker/repo',
      summary: 'Gives the worker a repository, or replaces the settings of one. A pause stays',
      query,
      body: repoChange,
      handle: (request, _, owner) =>
        change((each) => each.saveRepo(request.query.name, request.body, owner)),
    }),
    route({
      name: 'PATCH /api/worker/repo',
      summary: 'Pauses or resumes the work on a repository',
      query,
      body: z.strictObject({ paused: z.boolean() }),
      handle: (request, _, owner) =>
        change((each) => each.pause(request.query.name, request.body.paused, owner)),
    }),
    route({
      name: 'DELETE /api/worker/repo',
      summary: 'Takes a repository from the worker. Its chats and branches stay',
      query,
      handle: (request, _, owner) => change((each) => each.removeRepo(request.query.name, owner)),
    }),
    route({
      name: 'POST /api/worker/jobs/:id/retry',
      summary: 'Hands a job back to the worker, or ends its wait',
      handle: (request, _, owner) => change((each) => each.retry(idOf(request), owner)),
    }),
  ])
}
