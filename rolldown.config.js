import { defineConfig } from 'rolldown'

export default defineConfig({
  input: { postern: 'bin/main.ts', 'demo-agent': 'plugins/demo/agent.ts' },
  platform: 'node',
  // Its default build loads its own files in a way that no bundler can follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  external: ['node-pty'],
  // Minifying renames classes that grammy looks for by name.
  output: { dir: 'dist/server', format: 'esm', cleanDir: true },
})
