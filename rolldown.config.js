import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import { defineConfig } from 'rolldown'

const ASSET = /new URL\(\s*'([^']+)',\s*import\.meta\.(?:url|resolve\('([^']+)'\)),?\s*\)/g

/** Fastify loads these only for JSON schemas and injected requests, and we have neither. */
const UNUSED = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'light-my-request',
]

/** Puts the rules and WebAssembly that policy/ reads beside the bundle, and points it there. */
const policyAssets = {
  name: 'policy-assets',
  transform: {
    filter: { id: /\/policy\/[^/]+\.ts$/ },
    handler(code, id) {
      return code.replace(ASSET, (_, path, module) => {
        const file = new URL(path, module ? import.meta.resolve(module) : pathToFileURL(id))
        const fileName = `policy/${basename(path)}`
        this.emitFile({ type: 'asset', fileName, source: readFileSync(file) })
        return `new URL('${fileName}', import.meta.url)`
      })
    },
  },
}

/** Node's own modules that cost several ms each, and that the server only names at its start. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  resolveId: {
    filter: { id: /^(node:)?(https?|http2|tls|zlib)$/ },
    handler(id, importer) {
      const name = id.replace('node:', '')
      // Importing node:http reads all of its exports, which loads the whole client behind `fetch`.
      if (name === 'http') return 'builtin:http'
      return /node_modules\/(fastify|ws)\//.test(importer) ? `builtin:${name}` : null
    },
  },
  load: {
    filter: { id: /^builtin:/ },
    handler(id) {
      const load = `process.getBuiltinModule('${id.replace('builtin:', '')}')`
      const lazily = `new Proxy({}, { get: (_, key) => ${load}[key] })`
      return `module.exports = ${id === 'builtin:http' ? load : lazily}`
    },
  },
}

export default defineConfig({
  input: {
    postern: 'bin/main.ts',
    api: 'gateway/api.ts',
    'demo-agent': 'plugins/demo/agent.ts',
    'markdown-renderer': 'plugins/previews/renderer.ts',
  },
  platform: 'node',
  // Its default build loads its own files in a way that no bundler can follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  external: ['node-pty', ...UNUSED],
  experimental: { importDefer: true },
  plugins: [policyAssets, lazyBuiltins],
  // web-tree-sitter's loader holds an eval, for kinds of module that we do not load.
  checks: { eval: false },
  output: {
    dir: 'dist/server',
    format: 'esm',
    cleanDir: true,
    // V8 keeps each file's text, at two bytes a character if a single one needs that.
    comments: { legal: true, annotation: false, jsdoc: false },
    // Names stay, for stack traces, and because grammy looks for classes by name.
    minify: {
      compress: false,
      mangle: false,
      codegen: { removeWhitespace: false, asciiOnly: true },
    },
  },
})
