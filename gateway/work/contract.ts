import type { Person } from '../access/people.ts'
import type { FileChange } from '../chat/events.ts'
import type { Workspace } from '../workspace/contract.ts'

/** Where a workspace has the project's branches, as they were last fetched. */
export const PROJECT_REFS = 'refs/remotes/project/'

/** The ids of a file's content in two checkpoints. Each is empty where there is no file. */
export interface Versions {
  before: string
  after: string
}

export interface Patch {
  /** Unified hunks, without file headers. */
  patch: string
  /** Or else too large to compare. */
  binary: boolean
  cut: boolean
}

/** What a workspace was made from: nothing, a plain folder, or a repository that it copies or is. */
export type Source = 'none' | 'folder' | 'copy' | 'direct'

/** A chat's work: what has changed, and its way to the project. The caller checks who asks. */
export interface WorkDesk {
  /** The turns that stand and may have changed files, the latest first. */
  turns(chat: string): { number: number; title: string }[]
  /** What one turn changed, or else all since the first. */
  changes(chat: string, turn?: number): Promise<(FileChange & Versions)[]>
  patch(chat: string, versions: Versions): Promise<Patch>

  source(chat: string): Promise<Source>
  /**
   * Changes the workspace while no turn can begin. Refused during a turn, or its review.
   * What `work` returns, if anything, is told to the agent with its next prompt.
   */
  betweenTurns(chat: string, work: (workspace: Workspace) => Promise<string | void>): Promise<void>
  /** Copies the project's branches to PROJECT_REFS. Returns the one that the project is on. */
  fetch(chat: string): Promise<string | undefined>
  /** Makes a branch of the project, or moves it forward, unless it is checked out there. */
  push(chat: string, commit: string, branch: string): Promise<void>
  /** The agent's answer, from a turn of its own with the trust `ask`. People see only `text`. */
  ask(
    chat: string,
    person: Person,
    question: { text: string; forAgent: string },
    signal: AbortSignal,
  ): Promise<string>
}
