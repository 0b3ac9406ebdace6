#!/usr/bin/env node
// Plain JavaScript, so that a Node that is too old for the rest can still say so.
import { existsSync } from 'node:fs'
import module from 'node:module'
import { fileURLToPath } from 'node:url'

if (Number.parseInt(process.versions.node) < 26) {
  console.error(`postern: Node.js 26 or later is needed, and this is ${process.version}.`)
  process.exit(2)
}

if (!existsSync(new URL('../dist/server', import.meta.url))) {
  const cure =
    'In a clone, run ./start.sh. Pack it, or install it from git, without ignore-scripts.'
  console.error(`postern: This copy has not been built. ${cure}`)
  process.exit(2)
}

// Libraries warn of Node's old modules, and a user can do nothing about that.
process.noDeprecation ||= true
module.enableCompileCache(fileURLToPath(new URL('../dist/cache', import.meta.url)))
await import('../dist/server/postern.js')
module.flushCompileCache()
