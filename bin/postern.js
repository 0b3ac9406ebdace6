#!/usr/bin/env node
// Plain JavaScript, so that a Node that is too old for the rest can still say so.
import module from 'node:module'
import { fileURLToPath } from 'node:url'

if (Number.parseInt(process.versions.node) < 26) {
  console.error(`postern: Node.js 26 or later is needed, and this is ${process.version}.`)
  process.exit(2)
}

// Libraries warn of Node's old modules, and a user can do nothing about that.
process.noDeprecation ||= true
module.enableCompileCache(fileURLToPath(new URL('../dist/cache', import.meta.url)))
await import('../dist/server/postern.js')
module.flushCompileCache()
