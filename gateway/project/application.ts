import type { Workspace } from '../workspace/contract.ts'
import type { Origin } from '../workspace/workspaces.ts'
import type { Operator } from './operator.ts'
import type { Project } from './projects.ts'

/** One chat's work, on its way into its project. */
export interface Application {
  operator: Operator
  workspace: Workspace
  origin: Origin
  project: Project
  /** Where the project's files are. */
  folder: string
  message: string
}
