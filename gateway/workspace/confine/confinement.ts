import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Program } from '../contract.ts'
import { variableOf, type ProcessEntry } from '../processes.ts'

/** Where one workspace lives. `gate` is the gateway's, and the folders in it are the agent's. */
export interface Site {
  id: string
  gid: number
  gate: string
  folder: string
  home: string
  tmp: string
  /** The folders behind the gate: all three, unless the workspace is directly in a project. */
  own: string[]
  /** Set for the keeper alone, whose `home` lies behind this second gate and holds the checkpoints. */
  keep?: string
  /** Set for the installer alone, whose `folder` every workspace can read. */
  installs?: boolean
}

/** A program whose command is an absolute path. */
export interface FoundProgram extends Program {
  args: string[]
  /** The program itself, if `command` is only its interpreter. */
  script?: string
}

export interface Launch {
  argv: string[]
  cwd: string
}

/** One way of keeping workspaces apart. */
export interface Confinement {
  readonly name: 'groups' | 'bubblewrap' | 'none'
  makeFolders(site: Site): void
  /** Makes the folder that all workspaces share for a sign-in, and returns its real path. */
  signInFolder(relative: string): string
  inWorkspace(site: Site, program: FoundProgram): Launch
  /** With the rights of whoever owns the project, and none of the gateway's. */
  asOperator(folder: string, program: FoundProgram): Launch
  operatorHome(): string
  /** Makes a folder behind `gate` that the operator can use and no workspace can, and returns it. */
  operatorFolder(gate: string, name: string): string
  /** Whether a process may belong to any workspace at all. */
  isMarked(entry: ProcessEntry): boolean
  /** The gate of the workspace that a process belongs to, among these. */
  gateOf(entry: ProcessEntry, sites: Site[]): string | undefined
  /** Whether a workspace's process came from a terminal, even if it has left that since. */
  isFromTerminal(entry: ProcessEntry): boolean
}

/** Marks a workspace's processes, so that those which outlive their parent can still be found. */
export const WORKSPACE_VARIABLE = 'POSTERN_WORKSPACE'
/** Likewise marks those that were started on a terminal. */
export const TERMINAL_VARIABLE = 'POSTERN_ON_TERMINAL'
/** The toolboxes' part of PATH, which a login shell in the image puts back after it has reset that. */
export const TOOLBOX_VARIABLE = 'POSTERN_TOOLBOX_PATH'

function direct(cwd: string, { command, args }: FoundProgram): Launch {
  return { argv: [command, ...args], cwd }
}

/** Everything runs as the user who runs the gateway. */
export const unconfined: Confinement = {
  name: 'none',
  makeFolders(site) {
    for (const folder of site.own) mkdirSync(folder, { recursive: true, mode: 0o700 })
  },
  signInFolder(relative) {
    const folder = join(homedir(), relative)
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return folder
  },
  inWorkspace: (site, program) => direct(site.folder, program),
  asOperator: direct,
  operatorHome: homedir,
  operatorFolder(gate, name) {
    mkdirSync(join(gate, name), { recursive: true, mode: 0o700 })
    return join(gate, name)
  },
  isMarked: (entry) => variableOf(entry, WORKSPACE_VARIABLE) !== undefined,
  gateOf: (entry) => variableOf(entry, WORKSPACE_VARIABLE),
  isFromTerminal: (entry) => variableOf(entry, TERMINAL_VARIABLE) !== undefined,
}
