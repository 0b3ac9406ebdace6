// What a forge holds. The web app shares these types, so nothing here may import from Node.

export interface AccountState {
  /** Whether there is a token. It may have been revoked. */
  connected: boolean
  url?: string
  /** Whether the environment sets the token, which can then not be changed here. */
  fixed: boolean
  /** What a token must be allowed. */
  rights: string
  canSignIn: boolean
  /** What the person is to type, and where. */
  code?: { text: string; url: string }
  /** Why the last sign-in failed, or the token is not used. */
  problem?: string
}

export interface Repository {
  path: string
  url: string
  defaultBranch: string
  private: boolean
}

export type Permission = 'none' | 'read' | 'write' | 'admin'

/** Some forges number issues and pull requests apart. An `Issue` or a `Pull` will do as one. */
export interface Thread {
  kind: 'issue' | 'pull'
  number: number
}

export interface Words {
  title: string
  /** Markdown. Secrets are masked on the way out, and no line of it is taken as a command. */
  text: string
}

interface Topic extends Words {
  number: number
  url: string
  author: string
  labels: string[]
  createdAt: number
  /** Moved by comments too, but not by reactions or checks. */
  updatedAt: number
}

export interface Issue extends Topic {
  kind: 'issue'
  state: 'open' | 'closed'
  milestone?: Pick<Milestone, 'id' | 'title'>
  /** Kept from those who can only read the repository. */
  confidential?: boolean
}

export interface Labelling {
  by: string
  /** Who has last reopened the issue, if that was since. `at` is then the time of that. */
  reopenedBy?: string
  at: number
  /** With the words that it had then, as far as the forge has kept them. */
  issue: Issue
  /** Those who have, or may have, changed these words since. */
  editors: string[]
  /** Where `editors` is a guess: a deed on the issue's page after which nothing has changed. */
  lastDeed?: { by: string; text: string }
}

export interface Milestone extends Words {
  id: number
}

export interface Pull extends Topic {
  kind: 'pull'
  state: 'open' | 'merged' | 'closed'
  draft: boolean
  branch: string
  base: string
  /** The branch's latest commit. It can lag a push by a few seconds. */
  head: string
  /** If so, `branch` is not one of this repository's. */
  fromFork: boolean
  /** What a merge put on the base. */
  mergeCommit?: string
}

/** As much of one as the web app is sent. */
export type ShownPull = Omit<
  Pull,
  'kind' | 'labels' | 'createdAt' | 'updatedAt' | 'fromFork' | 'mergeCommit'
>

/** `unknown` while the forge works it out. Checks and approvals are not counted. */
export type Mergeability = 'clean' | 'conflicts' | 'unknown'

export const mergeMethods = ['merge', 'squash'] as const

export interface Comment {
  /** Unique within its thread. */
  id: string
  /** A remark in the conversation, one on a line of the diff, or a review's summary. */
  kind: 'comment' | 'line' | 'review'
  author: string
  text: string
  createdAt: number
  /** Only on a line. */
  place?: { path: string; line?: number }
  /** Only on a review that gives one. */
  verdict?: 'approved' | 'changes'
  /** Who last edited it, if anyone has. Where the forge does not tell, all who could have. */
  editors: string[]
  /** Who gave it a thumbs-up since it was last changed, and so saw this very text. */
  thumbsUp: string[]
}

export interface CommitCheck {
  id: string
  name: string
  /** One that was skipped, or is allowed to fail, has passed. */
  state: 'pending' | 'passed' | 'failed'
  summary: string
  url?: string
}

/** A repository, with the name of its forge. */
export interface RepoName {
  forge: string
  path: string
}
