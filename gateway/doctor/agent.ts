import { PassThrough } from 'node:stream'
import type { Agents } from '../agent/agents.ts'
import { readLines } from '../agent/lines.ts'
import type { Guard } from '../guard/guard.ts'
import type { RuleFile } from '../guard/rule-file.ts'
import type { Check } from '../setup/contract.ts'
import { shorten } from '../text.ts'
import type { Workspace } from '../workspace/contract.ts'

const LINE_CHARS = 20_000

export interface AgentCheckParts {
  agents: Agents
  guard: Guard
  ruleFile: RuleFile
}

/** Asks about the sign-in, and opens a real session, whose frames go to `wire`. It sends no prompt. */
export function agentChecks(
  { agents, guard, ruleFile }: AgentCheckParts,
  checks: Workspace,
  wire: string[],
): Check[] {
  const signIn: Check = {
    name: 'Agent sign-in',
    async run() {
      const agent = agents.get(agents.defaultName)
      await agents.check(agent)
      return { state: 'ok', text: `${agent.label} can run.` }
    },
  }
  const handshake: Check = {
    name: 'ACP handshake',
    async run() {
      const agent = agents.get(agents.defaultName)
      const busy = new AbortController()
      const began = Date.now()
      wire.length = 0
      try {
        const options = { signal: busy.signal, onWait: () => busy.abort() }
        const session = await agents.start(agent, recorded(checks, wire), options)
        const text = `${agent.label} opened a session in ${Date.now() - began} ms.`
        const gaps = await guard.unenforced(agent.name).finally(() => session.stop())
        if (gaps.length) return { state: 'note', text: [text, ...gaps].join(' ') }
        return { state: 'ok', text: `${text} It asks before every call.` }
      } catch (error) {
        if (!busy.signal.aborted) throw error
        return { state: 'note', text: 'Not tried, because every agent is at work.' }
      }
    },
  }
  const rules: Check = {
    name: 'Rules',
    async run() {
      await ruleFile.rules()
      if (!ruleFile.problem) return { state: 'ok', text: 'They are valid, and in force.' }
      const fix = 'Mend that line, in the state folder or on the web app’s Policy page.'
      return { state: 'failed', text: ruleFile.problem, fix }
    },
  }
  return [signIn, handshake, rules]
}

function recorded(workspace: Workspace, wire: string[]): Workspace {
  const tap = (mark: string): PassThrough => {
    const stream = new PassThrough()
    const note = (line: string): void => {
      if (line) wire.push(`${mark} ${shorten(line, LINE_CHARS)}`)
    }
    readLines(stream, Infinity, note, () => undefined)
    return stream
  }
  return Object.assign(Object.create(workspace) as Workspace, {
    run: workspace.run.bind(workspace),
    async spawn(...program: Parameters<Workspace['spawn']>) {
      const child = await workspace.spawn(...program)
      const [stdin, stdout] = [tap('>'), tap('<')]
      stdin.pipe(child.stdin)
      return { ...child, stdin, stdout: child.stdout.pipe(stdout) }
    },
  })
}
