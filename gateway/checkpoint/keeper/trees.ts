// A checkpoint is a git tree in two parts. `files` holds files and links. `modes` holds what git
// cannot: each folder, and permissions other than 644 and 755. Every name has an underscore put
// before it, since git refuses some names and obeys others.
import { FILE, FOLDER, kindOf, LINK } from './disk.ts'
import { foldersOf } from './paths.ts'
import { feedGit, git } from './store.ts'

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'
const USUAL = [FILE | 0o644, FILE | 0o755, LINK]
const ARGUMENT_BYTES = 50_000
const CHUNK_BYTES = 256 * 1024

/** A file, link or folder in a checkpoint. */
export interface Entry {
  /** As stat gives it. */
  mode: number
  /** Empty for a folder. */
  blob: string
}

/** Puts `content` at a path, or a folder if there is none. With no mode, it removes the path. */
export interface Edit {
  path: string
  mode?: number
  content?: Buffer
  /** The mode of what is there now. */
  was?: number
}

export function pathOf(name: string): string {
  return name.slice(1).replaceAll('/_', '/')
}

function nameOf(part: 'files' | 'modes', path: string): string {
  const name = `${part}/_${path.replaceAll('/', '/_')}${part === 'modes' ? '/mode' : ''}`
  return `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
}

function* commandsFor({ path, mode, content, was }: Edit): Generator<string | Buffer> {
  if (was && !USUAL.includes(was)) yield `D ${nameOf('modes', path)}\n`
  if (was && kindOf(was) !== FOLDER && !content) yield `D ${nameOf('files', path)}\n`
  if (!mode) return
  if (!USUAL.includes(mode))
    yield `M 644 inline ${nameOf('modes', path)}\ndata <<.\n${mode.toString(8)}\n.\n`
  if (!content) return
  const usual = USUAL.includes(mode) ? mode.toString(8) : '644'
  yield `M ${usual} inline ${nameOf('files', path)}\ndata ${content.length}\n`
  yield content
}

/** The tree that the edits make of `base`. It lasts until the next pruning, unless it is kept. */
export async function editTree(base: string, edits: Iterable<Edit>): Promise<string> {
  function* stream(): Generator<Buffer> {
    let held: Buffer[] = []
    let bytes = 0
    yield Buffer.from('commit refs/new\ncommitter <> 0 +0000\ndata 0\n')
    if (base !== EMPTY_TREE) yield Buffer.from(`M 040000 ${base} ""\n`)
    for (const edit of edits) {
      for (const part of commandsFor(edit)) {
        held.push(typeof part === 'string' ? Buffer.from(part, 'latin1') : part)
        bytes += part.length
      }
      if (bytes < CHUNK_BYTES) continue
      yield Buffer.concat(held)
      ;[held, bytes] = [[], 0]
    }
    // So that both parts exist even in an empty workspace.
    const anchors = ['files', 'modes'].map((part) => `M 644 inline ${part}/anchor\ndata 0\n`)
    yield Buffer.concat([
      ...held,
      Buffer.from(`${anchors.join('')}ls ""\n\nreset refs/new\ndone\n`),
    ])
  }
  const output = await feedGit(['fast-import', '--quiet', '--done', '--depth=0'], stream())
  return output.split(/\s/)[2] ?? ''
}

/** Both trees, or at least their entries at and around the paths where they differ. */
export function readDifference(from: string, to: string): [Map<string, Entry>, Map<string, Entry>] {
  const { output } = git(['diff-tree', '-r', '-z', '--name-only', from, to])
  const names = Array.from(
    output.matchAll(/(?:files|modes)\/(_[^\0]*?)(?:\/mode)?\0/g),
    ([, name = '']) => name,
  )
  const parts = new Set(
    names.flatMap((name) => [
      `files/${name}`,
      ...[...foldersOf(name), name].map((each) => `modes/${each}/mode`),
    ]),
  )
  // An argument cannot hold every byte, so such a name is asked for by the folder that it is in.
  const asked = [...parts].map((part) => part.replace(/\/[^/]*[\x80-\xff].*/s, ''))
  const within = asked.join().length < ARGUMENT_BYTES ? ['files/anchor', ...asked] : []
  return [readTree(from, within), readTree(to, within)]
}

export function readTree(id: string, within: string[] = []): Map<string, Entry> {
  const entries = new Map<string, Entry>()
  const modes = new Map<string, number>()
  const { output } = git(['ls-tree', '-r', '-z', id, ...within])
  // All of `files` comes before `modes`.
  for (const match of output.matchAll(/(\d+) blob (\w+)\t(files|modes)\/(_[^\0]*)\0/g)) {
    const [, mode = '', blob = '', part, name = ''] = match
    if (part === 'files') {
      entries.set(pathOf(name), { mode: Number.parseInt(mode, 8), blob })
      continue
    }
    if (!modes.has(blob)) modes.set(blob, Number.parseInt(readBlob(blob), 8))
    const path = pathOf(name.slice(0, -'/mode'.length))
    entries.set(path, { mode: modes.get(blob) ?? 0, blob: entries.get(path)?.blob ?? '' })
  }
  return entries
}

export function readBlob(blob: string): string {
  return git(['cat-file', 'blob', blob]).output
}

export function isSame(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.mode === other?.mode && one?.blob === other?.blob
}

/** The paths at which two trees differ. */
export function differing(one: Map<string, Entry>, other: Map<string, Entry>): string[] {
  const paths = new Set([...one.keys(), ...other.keys()])
  return [...paths].filter((path) => !isSame(one.get(path), other.get(path)))
}
