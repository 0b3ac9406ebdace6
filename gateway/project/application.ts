import type { Workspace } from '../workspace/contract.ts'
import type { Origin } from '../workspace/workspaces.ts'
import type { Operator } from './operator.ts'
import type { Project } from './projects.ts'

/** A workspace and its project, with the way between them. */
export interface Crossing {
  operator: Operator
  workspace: Workspace
  origin: Origin
  project: Project
  /** Where the project's files are. */
  folder: string
}

/** One chat's work, on its way into its project. */
export interface Application extends Crossing {
  message: string
}
