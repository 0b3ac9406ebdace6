import { match, type MatchFunction } from 'path-to-regexp'
import { messageOf, Refusal } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Request, Route } from './contract.ts'

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']

interface Entry {
  name: string
  method: string
  /** What every path that it takes begins with. */
  start: string
  /** Sorts a fixed part before a `:name`, and that before a `*`. */
  rank: string
  matches?: MatchFunction<Record<string, string>>
}

/**
 * Finds the route for a request. Fastify's own router takes no route once it listens, when plugins
 * still add some, and compiles each at the start.
 */
export class Router {
  private readonly entries: Entry[] = []

  constructor(
    private readonly routes: Registry<Route>,
    private readonly log: Log,
  ) {
    routes.on('add', ({ name }) => this.note(name))
    for (const name of routes.names()) this.note(name)
  }

  find(method: string, url: string): { route: Route; params: Request['params'] } {
    // A proxy may give the whole address.
    const [path = ''] = url.replace(/^https?:\/\/[^/]*/, '').split(/[?#]/, 1)
    for (const entry of this.entries) {
      if (entry.method !== method || !path.startsWith(entry.start)) continue
      const found = (entry.matches ??= this.compile(entry.name))(path)
      if (!found) continue
      const params = Object.entries(found.params).map(([key, raw]) => [
        key,
        decodeURIComponent(raw),
      ])
      return {
        route: this.get(entry.name),
        params: Object.fromEntries(params) as Request['params'],
      }
    }
    throw new Refusal('not_found', 'No such route.')
  }

  get(name: string): Route {
    const route = this.routes.get(name)
    if (route) return route
    throw new Refusal('unavailable', 'The plugin behind this route is not running.')
  }

  private note(name: string): void {
    const [method = '', path = ''] = name.split(' ')
    if (!METHODS.includes(method) || !path.startsWith('/'))
      return this.complain(name, 'its name must be a method and a path, such as GET /api/notes')
    const rank = name.replace(/:\w+/g, '\ufffe').replace('*', '\uffff')
    const after = this.entries.findLastIndex((entry) => entry.rank <= rank)
    const neighbour = this.entries[after]
    if (neighbour?.rank !== rank) {
      this.entries.splice(after + 1, 0, { name, method, rank, start: path.replace(/[:*].*/, '') })
    } else if (neighbour.name !== name) {
      this.complain(name, `${neighbour.name} has its path`)
    }
  }

  private compile(name: string): MatchFunction<Record<string, string>> {
    const pattern = name.slice(name.indexOf('/')).replace(/\*$/, '{*"*"}')
    try {
      return match(pattern, { decode: false, sensitive: true, trailing: false })
    } catch (error) {
      this.complain(name, messageOf(error))
      return () => false
    }
  }

  /** A user's plugin may have misspelt it, or taken another's path. */
  private complain(name: string, cause: string): void {
    this.log.error(`The route ${name} cannot be served: ${cause}`)
  }
}
