import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unless } from './disk.ts'
import { foldersOf } from './paths.ts'
import { git, SCRATCH } from './store.ts'

/** The text of each folder's .gitignore. The top folder is ''. */
export type Rules = Map<string, string>

/** The paths that these rules ignore. Git is asked in a mock-up that holds only the rules. */
export function ignoredBy(rules: Rules, asked: { path: string; isFolder: boolean }[]): Set<string> {
  if (!asked.length) return new Set()
  const top = mkdtempSync(join(SCRATCH, 'rules-'))
  const at = (path: string): Buffer =>
    Buffer.concat([Buffer.from(top), Buffer.from(`/${path}`, 'latin1')])
  for (const folder of new Set(['', ...asked.flatMap(({ path }) => foldersOf(path))])) {
    const text = rules.get(folder)
    if (!text) continue
    mkdirSync(at(folder), { recursive: true })
    writeFileSync(at(`${folder}/.gitignore`), text, 'latin1')
  }
  for (const { path } of asked.filter(({ isFolder }) => isFolder))
    unless(['EEXIST', 'ENOTDIR'], () => mkdirSync(at(path), { recursive: true }))
  const input = asked.map(({ path }) => `./${path}\0`).join('')
  const args = ['--work-tree=.', 'check-ignore', '--no-index', '-z', '--stdin']
  const { output } = git(args, { input, cwd: top, tolerated: 1 })
  return new Set(output.split('\0').map((path) => path.slice(2)))
}
