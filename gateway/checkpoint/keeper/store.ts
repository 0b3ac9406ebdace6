// The checkpoints' git directory, which is the keeper's HOME. Git is never shown the workspace, so
// no setting, hook, filter or attribute there means anything to it.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { deserialize, serialize } from 'node:v8'
import { unless } from './disk.ts'

export const STORE = homedir()
/** Emptied for each job. */
export const SCRATCH = join(STORE, 'scratch')

const SETTINGS = [
  'core.compression=1',
  // Larger files count as binary, and are never held in memory to be compared.
  'core.bigFileThreshold=16m',
  // Each checkpoint builds on the last, so a power cut must not take an object that a note names.
  'core.fsync=objects',
  'core.fsyncMethod=batch',
]
const FLAGS = SETTINGS.flatMap((setting) => ['-c', setting])
const env = {
  PATH: process.env.PATH,
  GIT_DIR: STORE,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  // Otherwise glibc gives zlib's memory back after every file, and asks for it again.
  MALLOC_TRIM_THRESHOLD_: String(2 ** 26),
}

interface GitOptions {
  input?: string
  cwd?: string
  /** Output beyond about this much is dropped. */
  maxBytes?: number
  /** The highest exit status that is no failure. */
  tolerated?: number
}

/** Input and output are latin1. */
export function git(args: string[], options: GitOptions = {}): { output: string; status: number } {
  const { input = '', cwd = STORE, maxBytes: maxBuffer = Infinity, tolerated = 0 } = options
  const bytes = Buffer.from(input, 'latin1')
  const result = spawnSync('git', [...FLAGS, ...args], { cwd, env, input: bytes, maxBuffer })
  const status = result.stdout?.length > maxBuffer ? 0 : result.status
  if (status === null || status > tolerated)
    throw new Error(String(result.stderr ?? '') || result.error?.message || 'git was stopped')
  return { output: result.stdout.toString('latin1'), status }
}

/** Feeds git a stream that may be larger than memory, and returns what it prints. */
export async function feedGit(args: string[], input: Iterable<Buffer>): Promise<string> {
  const child = spawn('git', [...FLAGS, ...args], { cwd: STORE, env })
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  const [fed] = await Promise.allSettled([pipeline(input, child.stdin), ended])
  const [output, errors] = await ended
  if (fed.status === 'rejected' && (fed.reason as NodeJS.ErrnoException).code !== 'EPIPE')
    throw fed.reason
  if (child.exitCode !== 0) throw new Error(errors || 'git was stopped')
  return output
}

export function createStore(): void {
  git(['init', '-q', '--bare', '--template=', '--object-format=sha1'])
}

/** Removes what earlier jobs have left, even one that was killed. */
export function clearScratch(): void {
  const packs = join(STORE, 'objects/pack')
  const unfinished = unless(['ENOENT'], () => readdirSync(packs))?.filter((name) =>
    /^\.?tmp/.test(name),
  )
  for (const name of unfinished ?? []) rmSync(join(packs, name))
  rmSync(SCRATCH, { recursive: true, force: true })
  mkdirSync(SCRATCH)
}

/** What is kept beside the objects, because it must not be part of a checkpoint's id. */
export function readNote<Note>(name: string): Note | undefined {
  const bytes = unless(['ENOENT'], () => readFileSync(join(STORE, 'notes', name)))
  return bytes && (deserialize(bytes) as Note)
}

export function writeNote(name: string, note: unknown): void {
  writeFileSync(join(SCRATCH, 'note'), serialize(note), { flush: true })
  mkdirSync(join(STORE, 'notes'), { recursive: true })
  renameSync(join(SCRATCH, 'note'), join(STORE, 'notes', name))
}

export function removeNote(name: string): void {
  rmSync(join(STORE, 'notes', name), { force: true })
}

/** A note that is a list of paths. */
export function readPaths(name: string): Set<string> {
  return new Set(readNote<string[]>(name))
}

export function addPaths(name: string, paths: string[]): void {
  const known = readPaths(name)
  if (paths.some((path) => !known.has(path))) writeNote(name, [...new Set([...known, ...paths])])
}
