import type { Plugin, Rolldown } from 'vite'

/** The layouts, the error page, the list and a chat. */
const FIRST_ROUTES = /src\/routes\/(\+|\(app\)\/(\+|chats))/
const ENTRY = /kit\/src\/runtime\/client\/bundle/
const MARKDOWN = /markdown\/Rendered\.svelte$/

/** V8 then compiles the whole file as it arrives, and not each function on the page's thread. */
const COMPILE_HINT = '//# allFunctionsCalledOnLoad\n'

/**
 * Gives a first visit one script and one style sheet, and leaves the rest to load on use.
 * SvelteKit's `split` makes a chain of a dozen files, and its `single` splits nothing off.
 */
export function firstVisit(): Plugin {
  return {
    name: 'first-visit',
    applyToEnvironment: ({ name }) => name === 'client',
    options: (options) => ({ ...options, preserveEntrySignatures: 'allow-extension' }),
    outputOptions: (options) => ({
      ...options,
      codeSplitting: { groups: [{ name: groupOf, debugName: 'first' }] },
    }),
    generateBundle: {
      // The hint counts only as the first line, and Vite puts a line of its own there.
      order: 'post',
      handler(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type !== 'chunk') continue
          if (file.moduleIds.some((id) => ENTRY.test(id) || MARKDOWN.test(id)))
            file.code = COMPILE_HINT + file.code
        }
      },
    },
  }
}

/** SvelteKit loads each route through a small module that it writes. */
function groupOf(id: string, context: Rolldown.ChunkingContext): string | null {
  const imports = context.getModuleInfo(id)?.importedIds ?? []
  return ENTRY.test(id) || imports.some((each) => FIRST_ROUTES.test(each)) ? 'first' : null
}
