// The one folder on every workspace's PATH. Its path never changes, so an agent or a terminal that
// is already running sees each change. Workspaces never run mise, so no mise.toml has a say.
import { chmod, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { makeOpenFolder, newId } from '../../gateway/api.ts'
import type { Install } from './store.ts'

/** Leaves one launcher for each command. Where two tools have the same, the later one wins. */
export async function writeLaunchers(folder: string, installs: Install[]): Promise<void> {
  for (const each of [dirname(folder), folder]) await makeOpenFolder(each)
  // All tools' variables, since Maven needs Java's.
  const exports = installs
    .flatMap(({ env }) => Object.entries(env))
    .map(([name, value]) => `export ${name}=${quoted(value)}\n`)
  const programs = new Map(
    installs.flatMap((install) => install.programs.map((path) => [basename(path), path])),
  )
  // A link would mislead a script that looks for its files beside $0.
  for (const [name, path] of programs) {
    const draft = join(folder, `.${newId()}`)
    await writeFile(draft, `#!/bin/sh\n${exports.join('')}exec ${quoted(path)} "$@"\n`)
    await chmod(draft, 0o755)
    await rename(draft, join(folder, name))
  }
  for (const name of await readdir(folder)) {
    if (!programs.has(name)) await rm(join(folder, name), { force: true })
  }
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`
}
