import { runInNewContext } from 'node:vm'
import { asObject, asText, shownPath } from '../../../gateway/api.ts'
import type { Params, Peer, Workspace } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { notice } from '../v3/meta.ts'
import type { KiroFile } from './files.ts'
import { hooksIn, type Hook } from './hook-files.ts'
import { runHook, SKIPPED, type Outcome } from './run-hook.ts'
import { isOn } from './switches.ts'

const MATCH_MS = 250

/** Answers one process's requests about hooks. */
export class Hooks {
  private readonly hooks: Hook[]
  private readonly running = new Map<AbortController, unknown>()
  /** The call that each session last asked about, which its next request does not name. */
  private readonly tools = new Map<unknown, unknown>()
  private readonly tooSlow = new Set<Hook>()

  constructor(
    private readonly context: Context,
    private readonly workspace: Workspace,
    files: KiroFile[],
  ) {
    this.hooks = files.flatMap(hooksIn)
  }

  answer(peer: Peer, method: string, params: Params): Promise<Params> | undefined {
    switch (method) {
      case '_kiro/hooks/list':
        return Promise.resolve({ hooks: this.list(peer, params) })
      case '_kiro/hooks/executeHook':
        return this.execute(peer, params).then((outcome) => ({ ...outcome }))
      case '_kiro/hooks/sessionStart':
        return this.start(peer, params).then((results) => ({ results }))
      default:
        return undefined
    }
  }

  /** One operation, or all. */
  cancel(operationId?: unknown): void {
    for (const [stop, id] of this.running)
      if (operationId === undefined || id === operationId) stop.abort()
  }

  private at(moment: unknown): Hook[] {
    return this.hooks.filter((hook) => hook.moment === moment && this.isOn(hook))
  }

  private isOn(hook: Hook): boolean {
    return isOn(this.context.host, this.workspace, hook)
  }

  private list(peer: Peer, { trigger, toolId, toolTags, sessionId }: Params): Params[] {
    this.tools.set(sessionId, toolId)
    const names = [toolId, toolTags].flat().flatMap((name) => asText(name) ?? [])
    return this.at(trigger)
      .filter(({ tools }) => !tools || tools.includes(String(toolId)))
      .filter((hook) => hook.on !== 'tool' || this.matches(peer, hook, names))
      .map(({ id, name, command, prompt, seconds }) => ({
        id,
        name,
        // Whether it may run is settled here, when Kiro asks for that.
        approved: true,
        action: prompt
          ? { type: 'askAgent', prompt }
          : { type: 'runCommand', command, timeout: seconds },
      }))
  }

  /** The command is the one that was read at the start, whatever the request says. */
  private async execute(peer: Peer, params: Params): Promise<Outcome> {
    const hook = this.hooks.find(({ id }) => id === params.hookId)
    if (!hook?.command || !this.isOn(hook)) return SKIPPED
    const given = asText(params.userPrompt) ?? ''
    const event = eventOf(hook, given, this.tools.get(params.sessionId))
    const { path, targetFile } = asObject(event.tool_input)
    const file = shownPath(asText(path ?? targetFile) ?? '', this.workspace.folder)
    if (hook.on === 'prompt' && !this.matches(peer, hook, [given])) return SKIPPED
    if (hook.on === 'path' && (event.tool_success === false || !this.matches(peer, hook, [file])))
      return SKIPPED
    return this.run(peer, hook, params, event)
  }

  private async start(peer: Peer, params: Params): Promise<Params[]> {
    const results: Params[] = []
    // Until the session is open there is no turn, and so no checkpoint.
    for (const hook of peer.sessionId() ? this.at('sessionStart') : []) {
      const { id, name, prompt } = hook
      const content = prompt ?? (await this.run(peer, hook, params, {})).output
      const originalType = prompt ? 'askAgent' : 'runCommand'
      if (content) results.push({ id, name, hookId: id, originalType, content })
    }
    return results
  }

  private run(peer: Peer, hook: Hook, params: Params, event: Params): Promise<Outcome> {
    const stop = new AbortController()
    this.running.set(stop, params.operationId)
    const about = {
      hook_event_name: hook.trigger,
      cwd: this.workspace.folder,
      session_id: params.sessionId,
    }
    const input = { event: { ...about, ...event }, userPrompt: asText(params.userPrompt) ?? '' }
    return runHook(peer, hook, input, stop.signal).finally(() => this.running.delete(stop))
  }

  /** A pattern can take for ever, and this thread serves every chat. */
  private matches(peer: Peer, hook: Hook, texts: string[]): boolean {
    const { matcher } = hook
    if (!matcher || this.tooSlow.has(hook)) return !matcher
    try {
      const test = 'texts.some((text) => RegExp(matcher).test(text))'
      return runInNewContext(test, { texts, matcher }, { timeout: MATCH_MS }) === true
    } catch {
      this.tooSlow.add(hook)
      peer.emit(
        notice('warning', `The hook “${hook.name}” is skipped: its matcher takes too long.`),
      )
      return false
    }
  }
}

/** What Kiro itself gives a hook on its standard input, as far as the request tells it. */
function eventOf({ moment }: Hook, given: string, tool: unknown): Params {
  if (moment === 'promptSubmit') return { prompt: given }
  if (moment === 'preToolUse') return { tool_name: tool, tool_input: objectIn(given) }
  if (moment !== 'postToolUse') return {}
  const { toolName, toolArgs, toolResult, toolSuccess } = objectIn(given)
  return {
    tool_name: toolName,
    tool_input: toolArgs,
    tool_response: toolResult,
    tool_success: toolSuccess,
  }
}

function objectIn(json: string): Params {
  try {
    return asObject(JSON.parse(json))
  } catch {
    return {}
  }
}
