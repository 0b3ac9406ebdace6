import { readdir, readlink } from 'node:fs/promises'
import type { Site } from '../workspace/confine/confinement.ts'
import type { ConfinedWorkspace } from '../workspace/confined.ts'
import { listProcesses } from '../workspace/processes.ts'
import { shell } from '../workspace/programs.ts'
import type { Spawner } from '../workspace/spawner.ts'

const SOCKET = /^socket:\[(\d+)\]$/
/** A process may end while it is looked at. */
const FIND_SOCKETS = `find "$@" -maxdepth 1 -lname 'socket:*' -printf '%h %l\\n' 2>/dev/null || true`

/** The inodes of the sockets that a workspace's processes hold, each with one holder's pid. */
export async function socketsOf(
  workspace: ConfinedWorkspace,
  spawner: Spawner,
): Promise<Map<string, number>> {
  const pids = processesOf(workspace.site, spawner)
  if (!pids.length) return new Map()
  // Under groups only the workspace may look at its processes. Under bubblewrap it cannot see them.
  const held = new Map(
    spawner.confinement.name === 'groups'
      ? await heldAsSeenFrom(workspace, pids)
      : (await Promise.all(pids.map(heldBy))).flat(),
  )
  for (const [inode] of await heldBy(process.pid)) held.delete(inode)
  return held
}

/** Descent counts before a process's own mark, which may be only a variable that anyone can set. */
function processesOf(site: Site, spawner: Spawner): number[] {
  const all = new Map(listProcesses().map((entry) => [entry.pid, entry]))
  const gates = new Map<number, string | undefined>([[process.pid, undefined]])
  const gateOf = (pid: number): string | undefined => {
    const entry = all.get(pid)
    if (entry && !gates.has(pid)) {
      // Set first, since a pid that was reused during the listing can make a circle.
      gates.set(pid, undefined)
      gates.set(
        pid,
        spawner.gateOf(pid) ?? gateOf(entry.parent) ?? spawner.confinement.gateOf(entry, [site]),
      )
    }
    return gates.get(pid)
  }
  return [...all.keys()].filter((pid) => gateOf(pid) === site.gate)
}

async function heldBy(pid: number): Promise<[string, number][]> {
  const folder = `/proc/${pid}/fd`
  const names = await readdir(folder).catch(() => [])
  const links = await Promise.all(names.map((fd) => readlink(`${folder}/${fd}`).catch(() => '')))
  return links.flatMap((link) => {
    const [, inode] = SOCKET.exec(link) ?? []
    return inode ? [[inode, pid]] : []
  })
}

async function heldAsSeenFrom(
  workspace: ConfinedWorkspace,
  pids: number[],
): Promise<[string, number][]> {
  const { stdout } = await workspace.run(
    shell(FIND_SOCKETS, ...pids.map((pid) => `/proc/${pid}/fd`)),
  )
  const lines = stdout.matchAll(/^\/proc\/(\d+)\/fd socket:\[(\d+)\]$/gm)
  return [...lines].map(([, pid, inode = '']) => [inode, Number(pid)])
}
