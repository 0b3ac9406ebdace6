import { once } from 'node:events'
import { copyFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { Edge } from '../stand-ins/tunnel/edge.js'
import { ROOT, scratch } from './gateway.ts'

const PROGRAM = join(ROOT, 'test/stand-ins/tunnel/program')

/** The services' stand-in. Its `env` puts the programs' stand-ins first on a gateway's PATH. */
export async function startEdge() {
  const bin = scratch()
  const edge = await new Edge().start(scratch())
  onTestFinished(() => edge.stop())
  for (const name of ['cloudflared', 'ngrok']) copyFileSync(PROGRAM, join(bin, name))
  writeFileSync(join(bin, 'edge.txt'), String(edge.port))
  return Object.assign(edge, { bin, env: { PATH: `${bin}:${process.env.PATH}` } })
}

/** Waits until the step's summary, details or address match, and returns the step. */
export async function tunnelStep(gateway, pattern) {
  let step
  const words = async () => {
    step = await gateway.step('tunnel')
    return [step.summary, step.details, step.link?.url].join(' ')
  }
  await expect.poll(words).toMatch(pattern)
  return step
}

/** A request to a port on loopback under another host name, which `fetch` cannot make. With a body it is a POST. */
export async function askAs(port, host, path, body, more = {}) {
  const headers = { host, 'content-type': 'application/json', ...more }
  const options = { host: '127.0.0.1', port, path, method: body ? 'POST' : 'GET', headers }
  const sent = request({ ...options, agent: false }).end(JSON.stringify(body))
  const [response] = await once(sent, 'response')
  return { status: response.statusCode, body: await json(response) }
}
