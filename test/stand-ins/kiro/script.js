// The words that stand in for a model. Each line of a prompt is one step, and `\n` within a step's
// text is a line break. A "Name says: " prefix and a recap are skipped. A prompt that does not
// begin with a step is echoed.
//
// On v3, rules.js decides whether a step asks.
//
// Both engines:
//   say <text>                  answers, in small chunks
//   flood <count>               answers with that many chunks, as fast as it can
//   recall                      repeats every earlier message that the session holds, recap included
//   options                     says which mode, model and effort are in force
//   read <path>                 reads; v2 never asks first
//   run <command>               asks, then runs it
//   write <path> <text>         asks, then writes the text and a line break
//   sleep <ms>                  does nothing for a while
//   hang                        does nothing until it is cancelled
//   fail <errorType>            fails the turn; engine errors are listed in turn.js
//   crash                       exits
// v3 only:
//   think <text>                a thought
//   replace <path> <old> <new>  asks, then replaces one word
//   append <path> <text>        asks, then adds a line
//   delete <path>               asks, then deletes
//   mcp <json>                  asks, then calls an MCP tool with these arguments
//   tool <server>/<tool>        asks, then calls a tool of a server in mcp.json, and says the result
//   unannounced <step>          the step's call asks with no `tool_call` before it
//   subagent <step>             asks, then a subagent takes the step
//   ask <question> | <a> | <b>  asks a question, and repeats the answer
//   elicit [schema], open <url> the requests of an MCP server; repeats the client's reply
//   await-steer                 waits until a steer is queued, which is no tool boundary
//   linger                      likewise, but the steer crosses the turn's end and stays queued
//   compact, compact-fail       compacts mid-turn; the failing one then says nothing more
//   fallback <model>            answers with another model
//   title <text>                names the session
//   workflow <name>             starts that workflow, if the session has the tool
//   later <step>                after this turn, the engine takes the step in a turn of its own
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { knobs } from './files.js'

export function never() {
  return new Promise(() => {})
}

/** The first word, and the rest. */
export function split(text) {
  return /^(\S*)\s*(.*)$/s.exec(text).slice(1)
}

export function unescape(text) {
  return text.replaceAll('\\n', '\n')
}

export function chunksOf(text) {
  return text.match(/.{1,7}/gsu) ?? []
}

/** `session.asked` is the step that last asked for approval, which a late Allow makes it repeat. */
export function linesOf(texts, steps, session) {
  const text = texts.at(-1).replace(/^.*The next message is new\.\s*/s, '')
  if (session.asked && text.includes('Make exactly that call'))
    return (knobs.afterAllow || session.asked).split('\n')
  const isStep = (line) => Object.hasOwn(steps, split(line)[0])
  const said = isStep(text) ? text : text.replace(/^[^\n:]{1,80} says: /, '')
  return isStep(said) ? said.split('\n').filter(isStep) : [`say You said: ${said}`]
}

export const commonSteps = {
  say: (turn, text) => turn.say(chunksOf(unescape(text))),
  async flood(turn, count) {
    for (let left = Number(count); left > 0; left -= 1000) {
      turn.say(Array(Math.min(left, 1000)).fill('word '))
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain')
    }
  },
  recall: (turn) => turn.say([`I remember: ${turn.earlier.join(' | ') || 'nothing'}`]),
  options({ session: { mode, model, effortLevel = 'none' }, say }) {
    say([`mode=${mode} model=${model} effort=${effortLevel}`])
  },
  sleep: (_turn, ms) => sleep(Number(ms)),
  hang: never,
  crash: () => new Promise(() => process.stdout.write('', () => process.exit(70))),
}

/** Nothing here ends the command: it outlives a cancel. */
export async function runCommand(command, cwd, onOutput) {
  const child = spawn('/bin/sh', ['-c', command], { cwd, stdio: ['ignore', 'pipe', 'pipe'] })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text
      onOutput(text)
    })
  }
  const [code] = await once(child, 'close')
  return { output, exitCode: code ?? 137 }
}
