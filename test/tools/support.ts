import { expect, onTestFinished } from 'vitest'
import { findProgram } from '../../gateway/workspace/programs.ts'
import { need } from '../support/shared.ts'
import { startMirror } from './mirror.ts'

/** The real mise and its mirrors. `env` gives both to a gateway. */
export async function withMise(context, settings = () => ({})) {
  const mise = findProgram(process.env.TEST_MISE ?? 'mise')
  need(mise, 'mise is neither on PATH nor named by TEST_MISE', context)
  const mirror = await startMirror()
  onTestFinished(() => mirror.stop())
  const env = {
    ...mirror.proxy,
    POSTERN_TOOLS_MISE: mise,
    POSTERN_TOOLS_DOWNLOAD_URL: `${mirror.url}/mise/`,
    POSTERN_TOOLS_ENV: JSON.stringify({ ...mirror.settings, ...settings(mirror) }),
  }
  return { mise, mirror, env }
}

export async function toolOf(gateway, name) {
  return (await gateway.json('/api/tools')).tools.find((tool) => tool.name === name)
}

/** A tool, once it has no order under way. */
export async function settled(gateway, name) {
  const state = async () => (await toolOf(gateway, name))?.state ?? 'gone'
  await expect.poll(state, { timeout: 120_000 }).toMatch(/ready|failed|gone/)
  return toolOf(gateway, name)
}

export async function install(gateway, tool) {
  await gateway.json('/api/tools/install', { tool })
  return settled(gateway, tool.replace(/(?<!:)@.*/, ''))
}

/** What a line prints under /sh. */
export async function sh(chat, line) {
  const from = chat.events.length
  await chat.send(`/sh ${line}`)
  const isEnd = (event) =>
    event.type === 'shell' && event.tool.command === line && 'output' in event.tool
  return (await chat.until(() => chat.events.slice(from).find(isEnd))).tool.output.trim()
}
