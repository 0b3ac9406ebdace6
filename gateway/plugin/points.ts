import type { Items } from './contract.ts'
import { Registry } from './registry.ts'

export type Registries = { [Point in keyof Items]: Registry<Items[Point]> }

export function newRegistries(): Registries {
  return {
    agent: new Registry(),
    carrier: new Registry(),
    channel: new Registry(),
    check: new Registry(),
    command: new Registry(),
    forge: new Registry(),
    panel: new Registry(),
    route: new Registry(),
    step: new Registry(),
    tool: new Registry(),
    toolbox: new Registry(),
    transcriber: new Registry(),
    tunnel: new Registry(),
    virtualHost: new Registry(),
  }
}
