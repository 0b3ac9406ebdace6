import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Gateway } from '../support/gateway.ts'

/** As from a user's shell: `npm test` passes this checkout's settings and tools on to its children. */
export async function npm(cwd, args, more = {}) {
  const env = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle)_|npm_config_strict_allow_scripts$|NODE_ENV$|VITEST|TEST$)/.test(
        name,
      ),
  )
  const PATH = process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, '')
  const options = { cwd, env: { ...Object.fromEntries(env), PATH, ...more } }
  const quietly = ['--prefer-offline', '--no-audit', '--loglevel=error']
  return (await promisify(execFile)('npm', [...args, ...quietly], options)).stdout.trim()
}

/** Packs `source` into `folder`, and returns the path of the tarball. */
export async function pack(source, folder, ...flags) {
  const printed = await npm(source, ['pack', '--pack-destination', folder, ...flags])
  return join(folder, printed.split('\n').at(-1))
}

/** A gateway that is started by the `postern` in this folder of commands. */
export function installedGateway(bin, options) {
  return Object.assign(new Gateway(options), { launcher: [join(bin, 'postern')] })
}
