#!/usr/bin/env node
// Plain JavaScript, because it must also run on a Node that is too old for the rest.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import module from 'node:module'
import { fileURLToPath } from 'node:url'

const packagedNode = fileURLToPath(new URL('../node_modules/.bin/node', import.meta.url))

if (Number.parseInt(process.versions.node) >= 24) {
  // Libraries warn of Node's old modules, and a user can do nothing about that.
  process.noDeprecation = true
  module.enableCompileCache(fileURLToPath(new URL('../dist/cache', import.meta.url)))
  await import('../dist/server/postern.js')
  module.flushCompileCache()
} else if (existsSync(packagedNode)) {
  const child = spawn(packagedNode, process.argv.slice(1), { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code) => process.exit(code ?? 1))
} else {
  console.error(`postern: Node 24 or later is needed, and this is ${process.version}.`)
  process.exit(2)
}
