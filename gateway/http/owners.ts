import { requireOwner, type Person } from '../access/people.ts'
import type { Request, Route } from './contract.ts'

type Handlers = Record<Route['name'], (request: Request, owner: Person) => unknown>

/** Routes that refuse all but owners. `deed` ends the sentence of that refusal. */
export function ownerRoutes(deed: string, handlers: Handlers): Route[] {
  return Object.entries(handlers).map(([name, handle]) => ({
    name: name as Route['name'],
    handle(request, _, person) {
      requireOwner(person, deed)
      return handle(request, person)
    },
  }))
}
