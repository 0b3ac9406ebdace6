// Both engines are large, so each is loaded when it is first needed.
import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import type * as CedarModule from '@cedar-policy/cedar-wasm/web'
import type { Parser } from 'web-tree-sitter'

export type Cedar = typeof CedarModule

export const loadCedar = onFirstUse(async (): Promise<Cedar> => {
  const cedar = await import('@cedar-policy/cedar-wasm/web')
  const wasm = new URL('cedar_wasm_bg.wasm', import.meta.resolve('@cedar-policy/cedar-wasm/web'))
  cedar.initSync({ module: await readFile(wasm) })
  return cedar
})

export const loadShellParser = onFirstUse(async (): Promise<Parser> => {
  const { Language, Parser } = await import('web-tree-sitter')
  const runtime = new URL('web-tree-sitter.wasm', import.meta.resolve('web-tree-sitter'))
  const bash = new URL(
    'tree-sitter-bash.wasm',
    import.meta.resolve('tree-sitter-bash/package.json'),
  )
  await Parser.init({ locateFile: () => fileURLToPath(runtime) })
  return new Parser().setLanguage(await Language.load(await readFile(bash)))
})

function onFirstUse<Engine>(load: () => Promise<Engine>): () => Promise<Engine> {
  let loading: Promise<Engine> | undefined
  return () => {
    if (loading) return loading
    // V8's optimising compiler would take more memory than both engines, for speed we do not need.
    // `--liftoff-only` stands for these two only on the command line.
    const { setFlagsFromString } = process.getBuiltinModule('node:v8')
    setFlagsFromString('--no-wasm-tier-up')
    setFlagsFromString('--no-wasm-dynamic-tiering')
    loading = load()
    loading.catch(() => (loading = undefined))
    return loading
  }
}
