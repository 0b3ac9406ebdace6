import { defineConfig } from 'rolldown'

export default defineConfig({
  input: { postern: 'bin/main.ts', 'demo-agent': 'plugins/demo/agent.ts' },
  platform: 'node',
  external: ['node-pty'],
  // Minifying renames classes that grammy looks for by name.
  output: { dir: 'dist/server', format: 'esm', cleanDir: true },
})
