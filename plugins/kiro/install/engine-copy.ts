// Getting a copy of the v3 engine out of kiro-cli, and trying it.
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { asObject, RpcError, shell, unpack } from '../../../gateway/api.ts'
import type { Params, Workspace } from '../../../gateway/api.ts'
import { causeOf, kiroCli, type Cli } from '../cli.ts'
import { explained } from '../errors.ts'
import { acpFlags } from '../flags.ts'

const START_MS = 180_000
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 'engine',
  method: 'initialize',
  params: {
    protocolVersion: 1,
    clientCapabilities: { _meta: { kiro: { telemetryEnabled: false } } },
  },
}

/** Has kiro-cli unpack it in a workspace of no chat, and takes it from there over a pipe. */
export async function copyEngine(cli: Cli, checks: Workspace, to: string): Promise<void> {
  const runtime = join(checks.home, 'engine')
  const clear = shell('chmod -R u+w "$1" 2>/dev/null || true; rm -rf "$1"', runtime)
  await checks.run(clear)
  try {
    await startOnce({ ...cli, runtime }, checks)
    if ((await checks.run(shell('[ -d "$1" ]', runtime))).code !== 0) {
      throw new Error('kiro-cli unpacked nothing into KIRO_RUNTIME_DIR.')
    }
    const packer = await checks.spawn(shell('cd "$1"; exec tar -cf - .', runtime))
    // Node drops what a child has printed if nothing reads it by the time that it exits.
    await unpack(packer.stdout.pipe(new PassThrough()), to).catch(async (error: unknown) => {
      await packer.stop(true)
      throw error
    })
    packer.stdout.unpipe().resume()
    const exit = await packer.exited
    if (exit.code !== 0) throw new Error(causeOf(exit))
  } finally {
    await checks.run(clear)
  }
}

/** Resolves once the engine has answered `initialize`, and has ended. */
export async function startOnce(cli: Cli, checks: Workspace): Promise<void> {
  const child = await checks.spawn(kiroCli(cli, checks, acpFlags('v3')))
  const timer = setTimeout(() => void child.stop(true), START_MS)
  async function reply(): Promise<Params> {
    for await (const line of createInterface(child.stdout)) {
      if (!line.startsWith('{')) continue
      const { id, result, error } = asObject(JSON.parse(line))
      if (id !== INITIALIZE.id) continue
      if (!error) return asObject(result)
      const { code, message, data } = asObject(error)
      throw new RpcError(Number(code), String(message), data)
    }
    throw new Error(causeOf(await child.exited))
  }
  try {
    child.stdin.write(`${JSON.stringify(INITIALIZE)}\n`)
    await explained(reply())
  } finally {
    clearTimeout(timer)
    child.stdout.resume()
    await child.stop()
  }
}
