import { z } from 'zod'
import type { Devices } from '../access/devices.ts'
import type { Pairing } from '../access/pairing.ts'
import type { Route } from './contract.ts'
import { ownerRoutes } from './owners.ts'
import { parseRequest } from './parse.ts'

const typed = z.strictObject({ code: z.string().max(100) })
const found = z.strictObject({ id: z.string().max(100) })

/** An owner's side of pairing, and the list of what is signed in. */
export function deviceRoutes(devices: Devices, pairing: Pairing): Route[] {
  return ownerRoutes('see or change the devices', {
    'GET /api/devices': (_, owner) => ({ devices: devices.all(), current: owner.id }),
    'DELETE /api/devices/:id'({ params }, owner) {
      devices.revoke(params.id ?? '', owner)
      return {}
    },
    'POST /api/pairing/find': ({ body }, owner) =>
      pairing.find(parseRequest(typed, body).code, owner),
    'POST /api/pairing/confirm': ({ body }, owner) =>
      pairing.confirm(parseRequest(found, body).id, owner),
  })
}
