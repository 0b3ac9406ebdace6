import { Action } from '../../action.svelte.ts'
import { chatPath } from '../../api.ts'
import { LONG, request } from '../../request.ts'
import { Loaded } from '../../loaded.svelte.ts'

export interface Listed {
  id: string
  path: string
  change: string
}

export interface Listing {
  count: number
  files: Listed[]
}

export interface Status {
  branch: string | null
  commit: string | null
  operation: string | null
  conflicts: Listing
  staged: Listing
  unstaged: Listing
}

interface State {
  source: 'none' | 'folder' | 'copy' | 'direct'
  status?: Status
}

/** A chat's repository, as the gateway last told it. */
export class Git {
  readonly state = new Loaded<State>()
  /** For buttons that have no dialog to show a failure in. */
  readonly acting = new Action()
  /** What the last deed came to, where the status would not show it. */
  outcome = $state('')

  constructor(readonly chat: string) {}

  refresh(): Promise<void> {
    return this.state.load(() => request(`${chatPath(this.chat)}/git`))
  }

  get<Result>(what: string, query: Record<string, string> = {}): Promise<Result> {
    return request(`${chatPath(this.chat)}/git/${what}?${new URLSearchParams(query)}`)
  }

  /** The status is read anew even after a failure, which may have come of its being out of date. */
  post<Result>(what: string, body: object = {}): Promise<Result> {
    this.outcome = this.acting.error = ''
    const path = `${chatPath(this.chat)}/git/${what}`
    return request<Result>(path, body, LONG).finally(() => this.refresh())
  }

  act(what: string, body?: object): void {
    void this.acting.run(() => this.post(what, body))
  }

  async merge(branch: string, project: boolean): Promise<void> {
    const { merged } = await this.post<{ merged: boolean }>('merge', { branch, project })
    if (this.state.value?.status?.operation) return
    this.outcome = merged ? `Merged ${branch}.` : `${branch} has nothing new.`
  }
}
