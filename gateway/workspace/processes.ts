import { existsSync, readdirSync, readFileSync } from 'node:fs'

const KERNEL_THREAD = 0x20_0000

export interface ProcessEntry {
  pid: number
  parent: number
  session: number
  uid: number
  gid: number
  /** Those besides `gid`. */
  groups: number[]
  /** Tells a process from a later one with the same pid. */
  startedAt: string
}

/** The living processes, where there is a /proc to ask. */
export function listProcesses(): ProcessEntry[] {
  if (!existsSync('/proc/self')) return []
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && entryOf(Number(name))) || [])
}

export function isAlive(entry: ProcessEntry): boolean {
  return entryOf(entry.pid)?.startedAt === entry.startedAt
}

/** The given processes and all that descend from them. */
export function withDescendants(all: ProcessEntry[], roots: Iterable<number>): ProcessEntry[] {
  const children = Map.groupBy(all, (entry) => entry.parent)
  const found = new Set(roots)
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child.pid)
  return all.filter((entry) => found.has(entry.pid))
}

/** The same, with the jobs on their terminals that have lost their parents. */
export function withJobs(all: ProcessEntry[], roots: number[]): ProcessEntry[] {
  const sessions = new Set(withDescendants(all, roots).map((entry) => entry.session))
  const members = all.filter((entry) => sessions.has(entry.session))
  return withDescendants(
    all,
    members.map((entry) => entry.pid),
  )
}

export function variableOf({ pid }: ProcessEntry, name: string): string | undefined {
  const entries = readProc(pid, 'environ').split('\0')
  return entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1)
}

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has gone already.
  }
}

function entryOf(pid: number): ProcessEntry | undefined {
  const stat = readProc(pid, 'stat')
  // The second field is the program's name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  const [state, parent, , session, , , flags] = fields
  const startedAt = fields[19]
  if (!startedAt || state === 'Z' || Number(flags) & KERNEL_THREAD) return undefined
  const status = readProc(pid, 'status')
  const uid = Number(/^Uid:\s+(\d+)/m.exec(status)?.[1])
  const gid = Number(/^Gid:\s+(\d+)/m.exec(status)?.[1])
  const groups = /^Groups:.*/m.exec(status)?.[0].match(/\d+/g)?.map(Number) ?? []
  return { pid, parent: Number(parent), session: Number(session), uid, gid, groups, startedAt }
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    // It has ended, or is someone else's.
    return ''
  }
}
