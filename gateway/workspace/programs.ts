import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { Program } from './contract.ts'

/** What every child inherits. Tokens stay out because nothing is passed on unless it is here. */
export const inheritedVariables = [
  'LANG',
  'LC_ALL',
  'TZ',
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'NO_PROXY',
  'http_proxy',
  'https_proxy',
  'no_proxy',
  'NODE_USE_ENV_PROXY',
  'PROXY_CA_CERT_B64',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
]

/** A relative entry would mean the workspace, where an agent could plant a `git` of its own. */
export function searchPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
}

export function inheritedEnvironment(): Record<string, string | undefined> {
  const entries = inheritedVariables.map((name) => [name, process.env[name]] as const)
  return { ...Object.fromEntries(entries), PATH: searchPath().join(delimiter) }
}

/** The path of an executable file, given its name on PATH or its absolute path. */
export function findProgram(command: string): string | undefined {
  const candidates = isAbsolute(command) ? [command] : searchPath().map((dir) => join(dir, command))
  return candidates.find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK)
      return statSync(candidate).isFile()
    } catch {
      return false
    }
  })
}

/** The interpreter and its arguments, for a script that leaves it to PATH to find one. */
export function interpreterOf(file: string): string[] {
  const head = Buffer.alloc(256)
  try {
    using closing = new DisposableStack()
    const descriptor = closing.adopt(openSync(file, 'r'), closeSync)
    readSync(descriptor, head)
  } catch {
    // A program need not be readable to run.
    return []
  }
  const line = /^#! *\/usr\/bin\/env +(?:-S +)?([\w .=-]+)\n/.exec(head.toString())?.[1]
  return line?.trim().split(/ +/) ?? []
}

/** A shell script. Whatever varies goes in `args`, as $1 and so on, and never into the script. */
export function shell(script: string, ...args: string[]): Program {
  return { command: '/bin/sh', args: ['-ec', script, 'sh', ...args] }
}
