import type { AgentOption, OptionKind } from '../chat/events.ts'
import type { Params } from './contract.ts'
import { asObject, asObjects, asText } from './json.ts'

const KINDS = new Map<unknown, OptionKind>([
  ['mode', 'mode'],
  ['model', 'model'],
  ['thought_level', 'effort'],
])

/** Before ACP had config options, modes and models each had a block and a method of their own. */
const OLDER = [
  { kind: 'mode', name: 'Mode', block: 'modes', current: 'currentModeId', list: 'availableModes' },
  {
    kind: 'model',
    name: 'Model',
    block: 'models',
    current: 'currentModelId',
    list: 'availableModels',
  },
] as const

export function readConfigOptions(list: unknown): AgentOption[] {
  return asObjects(list).flatMap((option) => {
    const [id, current] = [asText(option.id), asText(option.currentValue)]
    if (id === undefined || current === undefined) return []
    const grouped = asObjects(option.options)
    const values = grouped.flatMap((each) => (each.options ? asObjects(each.options) : [each]))
    const kind = KINDS.get(option.category) ?? KINDS.get(id)
    return [{ id, kind, name: asText(option.name) ?? id, current, values: readValues(values) }]
  })
}

/** The options in the result of `session/new` or `session/load` that only an older block names. */
export function readOlderOptions(result: Params): AgentOption[] {
  return OLDER.flatMap(({ kind, name, block, current, list }) => {
    const { [current]: value, [list]: values } = asObject(result[block])
    if (typeof value !== 'string') return []
    return [{ id: kind, kind, name, current: value, values: readValues(asObjects(values)) }]
  })
}

function readValues(values: Params[]): AgentOption['values'] {
  return values.flatMap((value) => {
    const id = asText(value.value ?? value.modelId ?? value.id)
    if (id === undefined) return []
    return [{ id, name: asText(value.name) ?? id, description: asText(value.description) }]
  })
}

/** What can be chosen in one session, from whichever of the two forms the agent uses. */
export class Options {
  config: AgentOption[] = []
  older: AgentOption[] = []

  all(): AgentOption[] {
    const kinds = this.config.map((option) => option.kind)
    return [...this.older.filter((option) => !kinds.includes(option.kind)), ...this.config]
  }

  find(kind: OptionKind): AgentOption | undefined {
    return this.all().find((option) => option.kind === kind)
  }

  /** The request that sets an option. */
  requestFor(option: AgentOption, value: string): [method: string, params: Params] {
    return this.config.includes(option)
      ? ['session/set_config_option', { configId: option.id, value }]
      : [`session/set_${option.kind}`, { [`${option.kind}Id`]: value }]
  }

  noteCurrent(kind: OptionKind, current: string): void {
    const note = (option: AgentOption): AgentOption =>
      option.kind === kind ? { ...option, current } : option
    this.config = this.config.map(note)
    this.older = this.older.map(note)
  }
}
