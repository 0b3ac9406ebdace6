import type { Plugin, Rolldown } from 'vite'

type Chunk = Rolldown.OutputChunk

/** A part that loads on use and is larger than this, as Mermaid is, is kept only once it is used. */
const LIGHT_CHARS = 200_000

/** Tells the service worker which files to keep: those of every page, and the app's light parts. */
export function shellFiles(): Plugin {
  let files: string[] = []
  return {
    name: 'shell-files',
    // The worker is built after the app.
    generateBundle(_, bundle) {
      if (this.environment.name !== 'client') return
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
      files = [...shellOf(chunks)].flatMap(({ fileName, viteMetadata }) => [
        fileName,
        ...(viteMetadata?.importedCss ?? []),
      ])
    },
    renderChunk(code) {
      if (this.environment.name !== 'serviceWorker') return undefined
      const paths = [...new Set(files)].map((file) => `/${file}`)
      return code.replace('SHELL_FILES', JSON.stringify(paths))
    },
  }
}

function shellOf(chunks: Chunk[]): Set<Chunk> {
  const named = (names: string[]): Chunk[] => chunks.filter((each) => names.includes(each.fileName))
  function withImports(roots: Chunk[]): Set<Chunk> {
    const all = new Set(roots)
    for (const chunk of all) for (const each of named(chunk.imports)) all.add(each)
    return all
  }

  const shell = withImports(chunks.filter((chunk) => chunk.isEntry))
  for (const chunk of shell) {
    // A library's own parts, such as grammars, may be small but are many.
    for (const part of named(chunk.dynamicImports).filter(isOwn)) {
      const more = [...withImports([part]).difference(shell)]
      const chars = more.reduce((sum, { code }) => sum + code.length, 0)
      if (chars <= LIGHT_CHARS) for (const each of more) shell.add(each)
    }
  }
  return shell
}

/** One with no modules only passes on another's exports. */
function isOwn({ moduleIds }: Chunk): boolean {
  return !moduleIds.length || moduleIds.some((id) => /\/web\/src\/|@sveltejs\/kit/.test(id))
}
