import { createReadStream } from 'node:fs'
import { chmod, mkdtemp, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Host } from '../plugin/contract.ts'
import type { Build } from '../tunnel/contract.ts'
import { Locks } from '../workspace/locks.ts'
import { findProgram } from '../workspace/programs.ts'
import { download } from './download.ts'
import { makeOpenFolder, unpack } from './unpack.ts'

const LIMITS = { maxBytes: 2 ** 28, stallSeconds: 60 }

/** By program. Two fetches at once would clear away each other's files. */
const searches = new Locks()

/** The path of a program: the one on PATH, or else its build, which is fetched once. */
export function findOrFetch(...wanted: Parameters<typeof search>): Promise<string> {
  const [, command] = wanted
  return searches.run(command, () => search(...wanted))
}

async function search(
  host: Pick<Host, 'toolsFolder' | 'signal'>,
  command: string,
  build: Build | undefined,
  onProgress: (share: number) => void,
): Promise<string> {
  const onPath = findProgram(command)
  if (onPath) return onPath
  if (!build) throw new Error(`${command} is not on PATH, and has to be installed by hand here.`)
  const name = basename(command)
  const folder = join(host.toolsFolder(), name)
  const program = join(folder, build.sha256.slice(0, 12), name)
  if (findProgram(program)) return program

  onProgress(0)
  // With it go older builds, and whatever a killed download left.
  await rm(folder, { recursive: true, force: true })
  for (const each of [dirname(folder), folder]) await makeOpenFolder(each)
  const draft = await mkdtemp(join(folder, 'draft-'))
  try {
    const [file, unpacked] = [join(draft, 'download'), join(draft, 'unpacked')]
    const transfer = { ...LIMITS, signal: host.signal, onProgress }
    await download(new URL(build.url), file, { ...build, whose: 'the pinned' }, transfer)
    const isArchive = /\.(tgz|tar\.gz)$/.test(build.url)
    if (isArchive) await unpack(createReadStream(file), unpacked)
    const fetched = isArchive ? join(unpacked, build.path ?? name) : file
    await chmod(fetched, 0o755)
    await makeOpenFolder(dirname(program))
    await rename(fetched, program)
    return program
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
}
