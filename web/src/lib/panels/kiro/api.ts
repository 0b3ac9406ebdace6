import { chatPath, request } from '../../api.ts'

/** Long enough for Kiro to start. */
const WAKING = { ms: 180_000 }

export interface Item {
  name: string
  path: string
  problem?: string
}

export interface Document extends Item {
  description?: string
  fields: { key: string; value: string }[]
}

export interface Spec extends Item {
  files: string[]
  tasks: { text: string; status: string; nested: boolean; optional: boolean }[]
}

export interface Hook extends Item {
  id: string
  enabled: boolean
  trigger?: string
  matcher?: string
  command?: string
  prompt?: string
}

export type Inventory = Record<'steering' | 'skills' | 'agents', Document[]> & {
  specs: Spec[]
  hooks: Hook[]
}

export interface Base {
  name: string
  path?: string
  items: number
  indexing: boolean
  progress?: string
  percent?: number
}

export interface Recipe {
  name: string
  description?: string
  builtIn: boolean
  inputs: { name: string; required: boolean }[]
  problem?: string
}

export interface Run {
  id: string
  name: string
  status: string
  startedAt: number
}

export interface Step {
  name: string
  status: string
  note?: string
}

export interface Workflows {
  recipes: Recipe[]
  runs: Run[]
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
