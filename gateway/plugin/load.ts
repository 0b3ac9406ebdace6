// A user's own plugins. They run inside the gateway, with all of its rights.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { createRequire, registerHooks } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { settlesWithin } from '../deadline.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Section } from '../settings/read.ts'
import type { Plugin } from './contract.ts'

/** How long the gateway's start waits for a plugin to load, and then for it to be set up. */
export const PLUGIN_START_MS = 10_000

export interface OwnPlugin extends Plugin, Pick<Section, 'unknown'> {
  /** Its file or folder, by which its frames in a stack are known. */
  source?: string
}

/** One that cannot be loaded has a stand-in that says why, so that the rest go on. */
export async function loadPlugins(
  entries: string[],
  base: string,
  taken: string[],
): Promise<OwnPlugin[]> {
  if (!entries.length) return []
  lendApi()
  const loaded = await Promise.allSettled(entries.map((entry) => load(entry, base)))
  const names = new Set(taken)
  return loaded.map((result, position) => {
    const entry = entries[position] ?? ''
    if (result.status === 'rejected') return broken(entry, causeOf(result.reason))
    const { name } = result.value
    if (names.has(name)) return broken(entry, `the name "${name}" is taken`)
    names.add(name)
    return result.value
  })
}

/**
 * Has `import 'postern'` give the running gateway's API. A plugin then needs no copy of the package,
 * and its errors are of the classes that the gateway looks for.
 */
function lendApi(): void {
  const url = new URL('api.js', import.meta.url).href
  registerHooks({
    resolve: (specifier, context, next) =>
      next(specifier === manifest.name ? url : specifier, context),
  })
}

async function load(entry: string, base: string): Promise<OwnPlugin> {
  const { file, source } = locate(entry, base)
  const importing = import(pathToFileURL(file).href) as Promise<{ default?: Partial<Plugin> }>
  if (!(await settlesWithin(importing, PLUGIN_START_MS)))
    throw new Error(`it did not load within ${PLUGIN_START_MS / 1000} s`)
  const { default: plugin } = await importing
  const { name = '', settings = z.object({}), setup } = plugin ?? {}
  if (!/^[a-z][a-z\d-]*$/.test(name) || !setup)
    throw new Error('its default export needs a lower-case name and a setup')
  if (!(settings instanceof z.ZodObject))
    throw new Error('its settings must be a z.object() of zod 4')
  return { ...plugin, name, settings, setup: setup.bind(plugin), source }
}

/** A file, a folder, or a package that is installed in the state folder. */
function locate(entry: string, base: string): { file: string; source: string } {
  const path = [entry.replace(/^~(?=\/)/, homedir()), join('node_modules', entry)]
    .map((each) => resolve(base, each))
    .find(existsSync)
  if (!path) throw new Error(`there is no such file, folder or package in ${base}`)
  const source = realpathSync(path)
  if (!statSync(source).isDirectory()) return { file: source, source }
  const found = createRequire(import.meta.url)
  const { exports, main } = (
    existsSync(join(source, 'package.json')) ? found(join(source, 'package.json')) : {}
  ) as { exports?: unknown; main?: string }
  // `npm init` names index.js as `main`, even beside an index.ts.
  const names = [...new Set([entryOf(exports) ?? main ?? 'index.js', 'index.js', 'index.ts'])]
  const file = names.map((name) => join(source, name)).find(existsSync)
  if (!file) throw new Error(`${source} has none of ${names.join(', ')}`)
  return { file, source }
}

/** Node can resolve a package's `exports` for an import only by its name, which a folder may lack. */
function entryOf(exports: unknown): string | undefined {
  if (typeof exports === 'string' || !exports) return exports as string | undefined
  const targets = exports as Record<string, unknown>
  return entryOf(targets['.'] ?? targets.node ?? targets.import ?? targets.default)
}

function causeOf(error: unknown): string {
  return messageOf(error).replace(/\.$/, '')
}

function broken(entry: string, cause: string): OwnPlugin {
  return {
    name: entry,
    settings: z.object({}),
    unknown: true,
    setup() {
      throw new Refusal('invalid', `It cannot be loaded: ${cause}.`)
    },
  }
}
