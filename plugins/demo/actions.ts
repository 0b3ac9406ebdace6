import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ToolCall } from '@agentclientprotocol/sdk'

/** What an action can do within its turn. */
export interface Turn {
  signal: AbortSignal
  say(text: string): Promise<void>
  /** Asks first. Returns whether `work` was allowed; its result is the call's output. */
  call(
    tool: Omit<ToolCall, 'toolCallId'>,
    work: () => Promise<{ ok: boolean; output: string }>,
  ): Promise<boolean>
}

const MENU = `I am the **demo agent**. There is no model behind me: I know four actions, and I ask before I touch anything.

- \`write notes.txt Hello\` writes a file in this chat's workspace
- \`run ls -la\` runs a command there
- \`list\` lists the workspace
- \`count 20\` counts slowly, so that you can try \`/stop\``

const DENIED = 'That was denied, so nothing was done.'
const OUTPUT_CHARS = 3000

export async function act(prompt: string, turn: Turn): Promise<void> {
  // In a group, a prompt begins with who said it.
  const [, verb = '', rest = ''] = /^(?:.{1,64} says: )?(\w+)\s*(.*)$/s.exec(prompt.trim()) ?? []
  const action = verb.toLowerCase()
  if (action === 'write' && rest) return write(rest, turn)
  if (action === 'run' && rest) return run(rest, turn)
  if (action === 'list') return list(turn)
  if (action === 'count') return countTo(Math.min(Number(rest) || 20, 1000), turn)
  await turn.say(MENU)
}

async function write(rest: string, turn: Turn): Promise<void> {
  const [, name = '', words = ''] = /^(\S+)\s*(.*)$/s.exec(rest) ?? []
  const path = resolve(name)
  const newText = `${words || 'Hello from the demo agent.'}\n`
  const oldText = existsSync(path) ? await readFile(path, 'utf8') : null
  const content: ToolCall['content'] = [{ type: 'diff', path, oldText, newText }]
  const allowed = await turn.call({ title: 'Write a file', kind: 'edit', content }, async () => {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, newText)
    return { ok: true, output: '' }
  })
  await turn.say(allowed ? `I wrote \`${name}\`.` : DENIED)
}

async function run(command: string, turn: Turn): Promise<void> {
  let report = DENIED
  await turn.call({ title: 'Run a command', kind: 'execute', rawInput: { command } }, async () => {
    const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'pipe'], detached: true })
    const kill = (): void => {
      if (child.pid) process.kill(-child.pid, 'SIGKILL')
    }
    turn.signal.addEventListener('abort', kill)
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream
        .setEncoding('utf8')
        .on('data', (text) => (output = (output + text).slice(-OUTPUT_CHARS)))
    }
    await once(child, 'close')
    turn.signal.removeEventListener('abort', kill)
    const printed = output.trim() ? `\n\n${output.trimEnd().replace(/^/gm, '    ')}` : ''
    report = `The command ended with ${child.signalCode ?? `exit code ${child.exitCode}`}.${printed}`
    return { ok: child.exitCode === 0, output }
  })
  await turn.say(report)
}

async function list(turn: Turn): Promise<void> {
  let report = DENIED
  await turn.call({ title: 'List the workspace', kind: 'read' }, async () => {
    const names = (await readdir('.')).filter((name) => name !== '.git').slice(0, 100)
    report = names.map((name) => `- \`${name}\``).join('\n') || 'The workspace is empty.'
    return { ok: true, output: names.join('\n') }
  })
  await turn.say(report)
}

async function countTo(last: number, turn: Turn): Promise<void> {
  for (let number = 1; number <= last; number++) {
    await turn.say(number < last ? `${number}, ` : `${number}.`)
    await sleep(300, undefined, { signal: turn.signal })
  }
}
