import { z } from 'zod'
import type { Devices } from '../access/devices.ts'
import type { Pairing } from '../access/pairing.ts'
import { idOf, ownerRoutes, route, type Route } from './contract.ts'

const named = z.object({ id: z.string(), name: z.string() })
const applicant = named.extend({ address: z.string() })
const device = named.extend({ createdAt: z.number(), seenAt: z.number() })

/** An owner's side of pairing, and the list of what is signed in. */
export function deviceRoutes(devices: Devices, pairing: Pairing): Route[] {
  return ownerRoutes('see or change the devices', [
    route({
      name: 'GET /api/devices',
      summary: 'The browsers and made tokens that are signed in',
      returns: z.object({ devices: z.array(device), current: z.string() }),
      handle: (_request, _reply, owner) => ({ devices: devices.all(), current: owner.id }),
    }),
    route({
      name: 'DELETE /api/devices/:id',
      summary: 'Revokes one, and closes its sockets with code 4401',
      handle(request, _, owner) {
        devices.revoke(idOf(request), owner)
        return {}
      },
    }),
    route({
      name: 'POST /api/pairing/find',
      summary: 'The browser that shows a code',
      body: z.strictObject({ code: z.string().max(100) }),
      returns: applicant,
      handle: ({ body }, _, owner) => pairing.find(body.code, owner),
    }),
    route({
      name: 'POST /api/pairing/confirm',
      summary: 'Signs that browser in',
      body: z.strictObject({ id: z.string().max(100) }),
      returns: applicant,
      handle: ({ body }, _, owner) => pairing.confirm(body.id, owner),
    }),
  ])
}
