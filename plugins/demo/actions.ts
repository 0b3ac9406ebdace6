import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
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

const MENU = `I am the **demo agent**. There is no model behind me: I know seven actions, and I ask Postern before each. Its rules let some through; after \`/trust ask\`, every change gets a card.

- \`write notes.txt Hello\` writes a file in this chat's workspace
- \`append notes.txt More\` adds a line to it
- \`read notes.txt\` shows it
- \`delete notes.txt\` deletes it
- \`run ls -la\` runs a command there
- \`list\` lists the workspace
- \`count 20\` counts slowly, so that you can try \`/stop\`

I report a quarter of a make-believe credit for each turn, so that you can try \`/budget\`.`

const DENIED = 'That was denied, so nothing was done.'
const OUTPUT_CHARS = 3000

export async function act(prompt: string, turn: Turn): Promise<void> {
  // In a group, a prompt begins with who said it.
  const [, verb = '', rest = ''] = /^(?:.{1,64} says: )?(\w+)\s*(.*)$/s.exec(prompt.trim()) ?? []
  const action = verb.toLowerCase()
  if (action === 'write' && rest) return write(rest, turn)
  if (action === 'append' && rest) return write(rest, turn, true)
  if (action === 'read' && rest) return read(rest, turn)
  if (action === 'delete' && rest) return remove(rest, turn)
  if (action === 'run' && rest) return run(rest, turn)
  if (action === 'list') return list(turn)
  if (action === 'count') return countTo(Math.min(Number(rest) || 20, 1000), turn)
  await turn.say(MENU)
}

async function write(rest: string, turn: Turn, keepsOld = false): Promise<void> {
  const [, name = '', words = ''] = /^(\S+)\s*(.*)$/s.exec(rest) ?? []
  const path = resolve(name)
  const oldText = existsSync(path) ? await readFile(path, 'utf8') : null
  const kept = keepsOld && oldText ? oldText.replace(/\n?$/, '\n') : ''
  const newText = `${kept}${words || 'Hello from the demo agent.'}\n`
  const content: ToolCall['content'] = [{ type: 'diff', path, oldText, newText }]
  const allowed = await turn.call({ title: 'Write a file', kind: 'edit', content }, async () => {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, newText)
    return { ok: true, output: '' }
  })
  await turn.say(allowed ? `I wrote \`${name}\`.` : DENIED)
}

async function read(name: string, turn: Turn): Promise<void> {
  const path = resolve(name)
  let report = DENIED
  await turn.call({ title: 'Read a file', kind: 'read', locations: [{ path }] }, async () => {
    const output = (await readFile(path, 'utf8')).slice(0, OUTPUT_CHARS)
    report = `\`${name}\` ${output.trim() ? `holds:${quoted(output)}` : 'is empty.'}`
    return { ok: true, output }
  })
  await turn.say(report)
}

async function remove(name: string, turn: Turn): Promise<void> {
  const path = resolve(name)
  const tool = { title: 'Delete a file', kind: 'delete' as const, locations: [{ path }] }
  const allowed = await turn.call(tool, async () => {
    await rm(path)
    return { ok: true, output: '' }
  })
  await turn.say(allowed ? `I deleted \`${name}\`.` : DENIED)
}

function quoted(output: string): string {
  return output.trim() ? `\n\n${output.trimEnd().replace(/^/gm, '    ')}` : ''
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
    report = `The command ended with ${child.signalCode ?? `exit code ${child.exitCode}`}.${quoted(output)}`
    return { ok: child.exitCode === 0, output }
  })
  await turn.say(report)
}

async function list(turn: Turn): Promise<void> {
  let report = DENIED
  await turn.call(
    { title: 'List the workspace', kind: 'read', locations: [{ path: '.' }] },
    async () => {
      const names = (await readdir('.')).filter((name) => name !== '.git').slice(0, 100)
      report = names.map((name) => `- \`${name}\``).join('\n') || 'The workspace is empty.'
      return { ok: true, output: names.join('\n') }
    },
  )
  await turn.say(report)
}

async function countTo(last: number, turn: Turn): Promise<void> {
  for (let number = 1; number <= last; number++) {
    await turn.say(number < last ? `${number}, ` : `${number}.`)
    await sleep(300, undefined, { signal: turn.signal })
  }
}
