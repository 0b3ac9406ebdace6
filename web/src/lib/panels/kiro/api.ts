import type { Inventory, ShownHook, Spec } from '../../../../../plugins/kiro/inventory/shapes.ts'
import type { Base } from '../../../../../plugins/kiro/knowledge/shapes.ts'
import type { PastRun, Recipe, Step } from '../../../../../plugins/kiro/workflows/shapes.ts'
import { chatPath } from '../../api.ts'
import { request } from '../../request.ts'

/** Long enough for Kiro to start. */
const WAKING = { ms: 180_000 }

/** How often to look while Kiro is at something that it does not announce. */
export const POLL_MS = 1500

export type { Base, Inventory, PastRun as Run, Recipe, ShownHook as Hook, Spec, Step }

export interface Workflows {
  recipes: Recipe[]
  runs: PastRun[]
}

export class KiroApi {
  constructor(private readonly chat: string) {}

  inventory = (): Promise<Inventory> => this.call('inventory')
  switchHook = (id: string, enabled: boolean): Promise<unknown> =>
    this.call('hooks', { id, enabled }, 'PATCH')

  bases = async (): Promise<Base[]> => (await this.call<{ bases: Base[] }>('knowledge')).bases
  addBase = (path: string, name?: string): Promise<unknown> =>
    this.call('knowledge', { path, name })
  changeBase = (name: string, change: string): Promise<unknown> =>
    this.call('knowledge', { name, change }, 'PATCH')

  workflows = (): Promise<Workflows> => this.call('workflows')
  steps = async (id: string): Promise<Step[]> =>
    (await this.call<{ steps: Step[] }>(`workflows/${id}`)).steps
  launch = (name: string, inputs: object): Promise<unknown> =>
    this.call('workflows', { verb: 'run', name, inputs })
  control = (verb: string, id: string): Promise<unknown> => this.call('workflows', { verb, id })

  private call<Result>(path: string, body?: object, method?: string): Promise<Result> {
    return request<Result>(`${chatPath(this.chat)}/kiro/${path}`, body, { method, ...WAKING })
  }
}
