#!/usr/bin/env node
// Not part of the simulator: a kiro-cli that answers each request with the next recorded frames.
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const file = `${process.env.HOME}/.local/share/kiro-cli/replies.json`
const replies = JSON.parse(readFileSync(file, 'utf8').replaceAll('/project', process.cwd()))
const steer = Promise.withResolvers()
let onAnswer
let configOptions

function send(frame) {
  configOptions = (frame.result ?? frame.params?.update)?.configOptions ?? configOptions
  console.log(JSON.stringify(frame))
}

/** No recording turns content collection off, so the reply is made from the last recorded list. */
function setOption({ id, params: { configId, value } }) {
  const set = (option) => (option.id === configId ? { ...option, currentValue: value } : option)
  send({ jsonrpc: '2.0', id, result: { configOptions: configOptions?.map(set) } })
}

async function play({ id, method }) {
  const unrecorded = [{ jsonrpc: '2.0', error: { code: -32601, message: 'Not recorded' } }]
  for (const frame of replies[method]?.shift() ?? unrecorded) {
    if (frame.params?.update?._meta?.kiro?.kind === 'steering_queued') await steer.promise
    if (frame.method) send(frame)
    else send({ ...frame, id: frame.result?.queued ? await steer.promise : id })
    if (frame.method && 'id' in frame) await new Promise((resolve) => (onAnswer = resolve))
  }
}

createInterface(process.stdin).on('line', (line) => {
  const frame = JSON.parse(line)
  if (!frame.method) onAnswer()
  else if (frame.method === '_session/steer') steer.resolve(frame.id)
  else if (frame.params?.configId === 'contentCollection') setOption(frame)
  else if ('id' in frame) void play(frame)
})
