import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf, Refusal } from '../errors.ts'
import type { Plugin } from './contract.ts'

/** A user's own plugin: the default export of a file, or of a folder's index.js. */
export async function loadPlugin(path: string, base: string): Promise<Plugin> {
  try {
    const given = resolve(base, path)
    const file = statSync(given).isDirectory() ? join(given, 'index.js') : given
    const { default: plugin } = (await import(pathToFileURL(file).href)) as {
      default?: Partial<Plugin>
    }
    if (!/^[a-z][a-z\d-]*$/.test(plugin?.name ?? '') || !plugin?.settings?.shape || !plugin.setup) {
      throw new Error('its default export needs a lower-case name, a settings schema and a setup')
    }
    return plugin as Plugin
  } catch (error) {
    throw new Refusal('invalid', `The plugin ${path} cannot be loaded: ${messageOf(error)}.`)
  }
}
