import type { Audit } from '../../access/audit.ts'
import { requireOwner } from '../../access/people.ts'
import { reveal } from '../../cards/reveal.ts'
import { settlesWithin } from '../../deadline.ts'
import { messageOf, Refusal } from '../../errors.ts'
import { newId } from '../../ids.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { findProgram, shell } from '../../workspace/programs.ts'
import { LONG_MS } from '../../workspace/script.ts'
import type { Chats } from '../chats.ts'
import { POSTERN, type ToolCall } from '../events.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

/** Of the output's start, and again of its end. */
const KEPT_CHARS = 50_000
/** Of its end, for the agent and for a chat app. */
const TOLD_CHARS = 3000
/** Linux takes no longer argument. */
const LINE_BYTES = 100_000
const ENV = { NO_COLOR: '1', PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' }

export interface ShellParts {
  chats: Chats
  journal: Journal
  runners: Runners
  audit: Audit
}

export function shellCommand(parts: ShellParts): Command {
  const { journal } = parts
  return {
    name: 'sh',
    usage: '<command>',
    summary: "Run a shell line in this chat's workspace, and let the agent see the result",
    run: (call) => run(parts, call),
    recover(chat) {
      const { tool } = journal.latest(chat, 'shell') ?? {}
      if (tool?.status === 'in_progress')
        journal.write(chat, POSTERN, { type: 'shell', tool: { ...tool, status: 'failed' } })
    },
  }
}

async function run({ chats, journal, runners, audit }: ShellParts, call: Call): Promise<void> {
  const { args: line, person } = call
  requireOwner(person, 'run a shell line')
  if (!line) throw new Refusal('invalid', 'Say what to run, as in /sh git status')
  if (Buffer.byteLength(line) > LINE_BYTES || line.includes('\0'))
    throw new Refusal('invalid', 'A shell line can be at most 100 kB long, and hold no NUL.')
  const chat = call.chat()
  const tool: ToolCall = {
    id: newId(),
    title: 'Shell',
    kind: 'execute',
    status: 'in_progress',
    command: reveal(line),
  }
  await runners.of(chat).aside(async (workspace, signal) => {
    audit.record('shell.run', person, { chat, line })
    chats.noteWork(chat)
    journal.write(chat, person, { type: 'shell', tool })
    const show = (text: string): void =>
      journal.stream(chat, { type: 'tool_output', id: tool.id, text })
    const { output, exitCode } = await execute(workspace, line, signal, show).catch(
      (error: unknown) => ({ output: messageOf(error), exitCode: undefined }),
    )
    // An /apply may have come meanwhile.
    chats.setUnapplied(chat, true)
    const status = exitCode === 0 ? 'completed' : 'failed'
    journal.write(chat, person, { type: 'shell', tool: { ...tool, status, output, exitCode } })

    const ending = exitCode === undefined ? 'It was stopped.' : `Exit code ${exitCode}.`
    const told = `${output.slice(-TOLD_CHARS).toWellFormed()}\n${ending}`.trim()
    chats.addNote(chat, `${person.name} ran this in the workspace:\n$ ${line}\n${told}`)
    if (call.place) call.reply(told)
  })
}

/** `show` gets the start of the output as it comes. There is no exit code if it was stopped. */
async function execute(
  workspace: Workspace,
  line: string,
  stop: AbortSignal,
  show: (text: string) => void,
): Promise<{ output: string; exitCode?: number }> {
  const program = shell('exec "$1" -c "$2" 2>&1', findProgram('bash') ?? 'sh', line)
  const child = await workspace.spawn({ ...program, env: ENV, withTools: true })
  const signal = AbortSignal.any([stop, AbortSignal.timeout(LONG_MS)])
  const kill = (): void => void child.stop(true)
  if (signal.aborted) kill()
  signal.addEventListener('abort', kill)
  let [start, end, passed] = ['', '', 0]
  child.stdin.end()
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (start.length < KEPT_CHARS) {
      start += text
      return show(text)
    }
    passed += text.length
    end = (end + text).slice(-KEPT_CHARS)
  })
  const drained = new Promise((resolve) => child.stdout.once('close', resolve))
  const { code } = await child.exited
  signal.removeEventListener('abort', kill)
  // The last of its output may follow, but whatever it left running can hold the pipe for ever.
  await settlesWithin(drained, 200)
  child.stdout.removeAllListeners('data').resume()
  const gap = passed > end.length ? `\n… ${passed - end.length} characters left out …\n` : ''
  const exitCode = signal.aborted ? undefined : (code ?? undefined)
  return { output: (start + gap + end).toWellFormed(), exitCode }
}
