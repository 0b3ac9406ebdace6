// ACP has two forms of modes, a config option and an older block, and agents use either or both.
import {
  AgentError,
  asObject,
  asObjects,
  asText,
  isObject,
  messageOf,
  type Params,
  type Peer,
} from '../../gateway/api.ts'

/** Keeps one session to the modes in which its agent asks. */
export class AskingModes {
  /** What the agent last reported. */
  private current?: string
  private session?: { id: unknown; option?: Params }

  constructor(
    private readonly label: string,
    private readonly asking: string[],
    private readonly peer: Peer,
  ) {}

  /** Whether an open session is in a mode that may not ask. */
  get astray(): boolean {
    return !!this.session && !this.asking.includes(this.current ?? '')
  }

  /** Takes the result of `session/new` or `session/load`, and returns it as it then stands. */
  async open(id: unknown, result: Params): Promise<Params> {
    const option = asObjects(result.configOptions).find(isMode)
    this.note(result)
    if (this.asking.includes(this.current ?? '')) {
      this.session = { id, option }
      return this.note(result)
    }
    const { configOptions = result.configOptions } = await this.set({ id, option })
    this.session = { id, option }
    // A list that came as an update would win over this newer one.
    this.peer.emit({ type: 'options', options: [] })
    const modes = { ...asObject(result.modes), currentModeId: this.current }
    return this.note({ ...result, modes, configOptions })
  }

  /** Throws unless the session asks, or can be made to. */
  async hold(): Promise<void> {
    if (this.session && this.astray) await this.set(this.session)
  }

  /** Takes a result or an update, and returns it without the modes that do not ask. */
  note(report: Params): Params {
    const { modes, configOptions } = report
    this.current = modeIn(report) ?? this.current
    const kept = (list: unknown): Params[] =>
      asObjects(list)
        .flatMap((each) => (each.options ? asObjects(each.options) : [each]))
        .filter(({ id, value }) => this.asking.includes(asText(value ?? id) ?? ''))
    const trim = (option: Params): Params =>
      isMode(option) ? { ...option, options: kept(option.options) } : option
    return {
      ...report,
      modes: isObject(modes) ? { ...modes, availableModes: kept(modes.availableModes) } : undefined,
      configOptions: Array.isArray(configOptions) ? asObjects(configOptions).map(trim) : undefined,
    }
  }

  private async set({ id: sessionId, option }: { id: unknown; option?: Params }): Promise<Params> {
    const [wanted] = this.asking
    this.current = undefined
    try {
      const result = await (option
        ? this.peer.request('session/set_config_option', {
            sessionId,
            configId: option.id,
            value: wanted,
          })
        : this.peer.request('session/set_mode', { sessionId, modeId: wanted }))
      // The older method has an empty result, so only an update can gainsay it.
      this.current = modeIn(result) ?? this.current ?? (option ? undefined : wanted)
      if (this.current === wanted) return result
      throw new Error(`it reports ${this.current ?? 'no mode'}`)
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, '')
      const message = `${this.label} may not run, because it did not take the mode “${wanted}”, in which it asks first (${cause}).`
      throw new AgentError('failed', message)
    }
  }
}

function isMode({ id, category }: Params): boolean {
  return category === 'mode' || id === 'mode'
}

function modeIn({ configOptions, modes, currentModeId }: Params): string | undefined {
  const option = asObjects(configOptions).find(isMode)
  return asText(option?.currentValue ?? asObject(modes).currentModeId ?? currentModeId)
}
