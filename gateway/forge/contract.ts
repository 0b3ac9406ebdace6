// A forge keeps repositories, with their issues and pull requests. Times are milliseconds since
// 1970, people are logins, and a repository is named by its path, such as `acme/site`.
import { Refusal } from '../errors.ts'
import type { Login } from '../settings/core.ts'
import type {
  AccountState,
  Comment,
  CommitCheck,
  Issue,
  Labelling,
  Mergeability,
} from './things.ts'
import type { mergeMethods, Milestone, Permission, Pull, RepoName, Repository } from './things.ts'
import type { Thread, Words } from './things.ts'

export * from './things.ts'

/** Where a workspace has the forge's branches, as they were last fetched. */
export const FORGE_REFS = 'refs/remotes/forge/'

const REFUSALS = {
  /** It has been deleted, or the token may not see it: forges do not say which. */
  gone: 'not_found',
  /** There is no token, or it is no longer taken. Only a person can mend that. */
  revoked: 'unavailable',
  /** A rate limit. Nothing is sent until `retryAt`. */
  wait: 'too_many',
  /** The token lacks a right. */
  forbidden: 'forbidden',
  /** The forge will not do that as things stand, such as merge a head that has moved. */
  refused: 'conflict',
  /** No answer came, or a broken one. A write may or may not have happened. */
  unreachable: 'unavailable',
} as const

/** What a forge's calls throw. The message is fit to show. */
export class ForgeError extends Refusal {
  constructor(
    readonly reason: keyof typeof REFUSALS,
    message: string,
    readonly retryAt?: number,
  ) {
    super(REFUSALS[reason], message)
  }
}

export interface Forge {
  name: string
  label: string
  /** Longer titles and texts are cut. Requests go one at a time, and writes this far apart. */
  limits: { titleChars: number; textChars: number; writeEveryMs: number }
  account: Account
  /** Those that the account has a part in: the hundred or so that were last active. */
  repositories(): Promise<Repository[]>
  /** Asks the forge nothing. Get it anew for each job: it stops working if the account changes. */
  repo(path: string): Promise<Repo>
  git: {
    addressOf(path: string): string
    /** The repository that an HTTP or SSH address names, if it is on this forge. */
    pathAt(address: string): string | undefined
    /** For the gateway's own git. Nothing unless the address is this forge's, over HTTP. */
    loginFor(address: string): Promise<Login | undefined>
  }
}

export interface Account {
  state(): AccountState
  /** The login that the token belongs to. */
  me(): Promise<string>
  /** Tries the token, at another address if one is given, and saves both. Returns its login. */
  connect(token: string, url?: string): Promise<string>
  /** Begins the OAuth device flow, whose progress is then in `state`. */
  signIn(): Promise<void>
  disconnect(): void
}

/** One repository. Lists are whole, the oldest first. A read that finds no change is conditional. */
export interface Repo {
  about(): Promise<Repository>
  /** Throws `forbidden` if the forge will not tell this account whether that person may write. */
  permission(login: string): Promise<Permission>

  issues: {
    /** Open ones, unless `state` says otherwise. Never pull requests. */
    list(filter?: { label?: string; milestone?: number; state?: 'open' | 'all' }): Promise<Issue[]>
    get(number: number): Promise<Issue>
    /** Who last added a label. Nothing if the issue does not have it. */
    labelling(number: number, label: string): Promise<Labelling | undefined>
    create(issue: Words & { labels?: string[]; milestone?: number }): Promise<Issue>
    setState(number: number, state: Issue['state']): Promise<void>
  }

  /** Both can be repeated. Case is ignored, and a label that the repository lacks is made. */
  labels: {
    add(thread: Thread, label: string): Promise<void>
    remove(thread: Thread, label: string): Promise<void>
  }

  milestones: {
    /** The open ones. */
    list(): Promise<Milestone[]>
    close(id: number): Promise<void>
  }

  comments: {
    /** Of all three kinds, by anyone. Reviews that are unsent or dismissed are left out. */
    list(thread: Thread): Promise<Comment[]>
    add(thread: Thread, text: string): Promise<Comment>
    /** For one that `add` made. */
    edit(thread: Thread, id: string, text: string): Promise<void>
  }

  pulls: {
    /** The open ones. */
    list(): Promise<Pull[]>
    /** The latest from this branch of the repository itself, in any state. */
    find(branch: string): Promise<Pull | undefined>
    get(number: number): Promise<Pull & { mergeability: Mergeability }>
    /** Refused if the branch has one open to that base. */
    create(pull: Words & { branch: string; base: string }): Promise<Pull>
    update(number: number, words: Partial<Words>): Promise<void>
    /** Refused unless the branch is still at `head`. */
    merge(number: number, head: string, method?: (typeof mergeMethods)[number]): Promise<void>
    close(number: number): Promise<void>
  }

  checks: {
    /** The latest run of each. */
    list(commit: string): Promise<CommitCheck[]>
    /** What it said, with the end of its log where the forge has that. It is anyone's text. */
    output(commit: string, check: CommitCheck): Promise<string>
  }

  branches: {
    /** Its commit, if there is such a branch. */
    head(branch: string): Promise<string | undefined>
    /** Refused if it exists. */
    create(branch: string, commit: string): Promise<void>
    /** Can be repeated. The default branch is refused. */
    delete(branch: string): Promise<void>
  }
}

/**
 * Commits on their way between chats and forges. The gateway fetches and pushes from a clone of its
 * own, so no token enters a workspace. The caller checks who asks. What changes a workspace is
 * refused during a turn, as `work.betweenTurns` is, and must not be called from within that.
 */
export interface ForgeDesk {
  /** Throws unless there is such a forge. */
  get(name: string): Forge
  /** The project that is a clone of this repository, if there is one. */
  projectOf(repo: RepoName): string | undefined
  /** The same, but it is cloned and added if need be. */
  addProject(repo: RepoName): Promise<string>
  /** Where a chat's project is on a connected forge: by its address, or its folder's `origin`. */
  repoOf(chat: string): Promise<RepoName | undefined>

  /** The files that a chat has changed, except those that held uncommitted work when it began. */
  ownFiles(chat: string): Promise<string[]>

  /** Copies the repository's branches to FORGE_REFS in the chat's workspace. */
  fetch(chat: string, repo: RepoName): Promise<void>
  /** Fetches, and has a chat that has had no turn begin from this branch. */
  startFrom(chat: string, repo: RepoName, branch: string): Promise<void>
  /** Fetches, and merges this branch into the chat's. Returns the files that are left in conflict. */
  merge(chat: string, repo: RepoName, branch: string): Promise<string[]>
  /**
   * Commits all that is uncommitted, which concludes a merge, and is refused while conflict markers
   * are left. `left` names the changes that no commit here can hold, such as a submodule's.
   */
  commit(chat: string, message: string): Promise<{ commit: string; left: string[] }>
  /** Makes a branch, or moves it forward. Never forced, and never the default branch. */
  push(chat: string, repo: RepoName, commit: string, branch: string): Promise<void>
}

/** A commit's checks as one state. It is `pending` until all have ended. */
export function stateOfChecks(checks: CommitCheck[]): CommitCheck['state'] | 'none' {
  const states = ['pending', 'failed', 'passed'] as const
  return states.find((state) => checks.some((check) => check.state === state)) ?? 'none'
}
