import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import type { StateFolder } from '../../store/state-folder.ts'
import { type Confinement, type FoundProgram, type Launch, type Site } from './confinement.ts'

const AGENT_USER = 'agent'
/** The image's start script lets this group, and so chats that work directly, through a project's gate. */
const DIRECT_GID = 19_999

/** Keepers' groups count down from the top of a container's ids, as workspaces' count up. */
function keeperGid({ gid }: Site): number {
  return 85_000 - gid
}

/**
 * One uid, and one group per workspace: each workspace sits behind a folder that only its group
 * may cross. The gateway needs the capabilities setuid, setgid, kill and chown.
 */
export function groups(state: StateFolder): Confinement {
  const agent = findUser(AGENT_USER)
  const ownUid = process.getuid?.() ?? 0
  if (ownUid === agent.uid) throw new Error(`the gateway must not run as "${AGENT_USER}"`)
  closeState(state)
  // What the installer owns, no workspace can change, and the agent's sign-in is closed to it.
  const uidOf = (site: Site): number => (site.installs ? agent.uid + 1 : agent.uid)

  // Node's own uid and gid options would keep the capabilities. The folder is entered only once
  // they are gone: the gateway may not enter it, and a child must not inherit one past a gate.
  const launch = (
    [uid, gid]: [number, number],
    folder: string,
    { command, args }: FoundProgram,
    others: number[] = [],
  ): Launch => ({
    cwd: '/',
    argv: [
      ['/usr/bin/setpriv', `--reuid=${uid}`, `--regid=${gid}`],
      others.length ? `--groups=${others.join()}` : '--clear-groups',
      ['--inh-caps=-all', '--ambient-caps=-all', '--no-new-privs'],
      ['/bin/sh', '-c', 'cd -- "$0" && exec "$@"', folder, command, ...args],
    ].flat(),
  })
  const makeOwned = (folder: string, mode: number, uid: number, gid: number): void => {
    if (!existsSync(folder)) mkdirSync(folder)
    // A gate is set each time, since one that was restored from a backup is not yet its group's.
    if (statSync(folder).uid !== ownUid) return
    chmodSync(folder, mode)
    chownSync(folder, uid, gid)
  }

  return {
    name: 'groups',
    makeFolders(site) {
      makeOwned(site.gate, 0o710, ownUid, site.gid)
      if (site.keep) makeOwned(site.keep, 0o710, ownUid, keeperGid(site))
      for (const folder of site.own) {
        const mode = site.installs && folder === site.folder ? 0o755 : 0o700
        makeOwned(folder, mode, uidOf(site), site.gid)
      }
    },
    signInFolder(relative) {
      const folder = join(state.signIns, basename(relative))
      makeOwned(folder, 0o700, agent.uid, agent.gid)
      return folder
    },
    inWorkspace(site, program) {
      const direct = site.own.includes(site.folder) ? [] : [DIRECT_GID]
      // Its own group a second time grants nothing, and is a mark that the gateway can read.
      const mark = program.terminal ? [site.gid] : []
      // A primary group of its own is what keeps the agent from tracing the keeper, or using its /proc.
      return site.keep
        ? launch([agent.uid, keeperGid(site)], site.folder, program, [site.gid, ...direct])
        : launch([uidOf(site), site.gid], site.folder, program, [...mark, ...direct])
    },
    asOperator: (folder, program) => launch([agent.uid, agent.gid], folder, program),
    operatorHome: () => agent.home,
    operatorFolder(gate, name) {
      makeOwned(gate, 0o710, ownUid, agent.gid)
      makeOwned(join(gate, name), 0o700, agent.uid, agent.gid)
      return join(gate, name)
    },
    isMarked: ({ uid, gid }) => [agent.uid, agent.uid + 1].includes(uid) && gid !== agent.gid,
    gateOf: ({ uid, gid }, sites) =>
      sites.find((site) => uid === uidOf(site) && [site.gid, keeperGid(site)].includes(gid))?.gate,
    isFromTerminal: (entry) => entry.groups.includes(entry.gid),
  }
}

/** Workspaces must cross the state folder to reach their own, so all else in it is closed. */
function closeState(state: StateFolder): void {
  mkdirSync(state.signIns, { recursive: true })
  for (const folder of [state.path, state.workspaces, state.signIns]) chmodSync(folder, 0o711)
  chmodSync(state.data, 0o700)
  chmodSync(state.tools, 0o755)
  for (const entry of readdirSync(state.path, { withFileTypes: true })) {
    if (entry.isFile()) chmodSync(join(state.path, entry.name), 0o600)
  }
}

function findUser(name: string): { uid: number; gid: number; home: string } {
  const users = readFileSync('/etc/passwd', 'utf8').split('\n')
  const fields = users.find((line) => line.startsWith(`${name}:`))?.split(':')
  if (!fields) throw new Error(`there is no user "${name}"`)
  return { uid: Number(fields[2]), gid: Number(fields[3]), home: fields[5] ?? '/' }
}
