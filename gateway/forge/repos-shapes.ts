// The answers of the API under `/repos/`, as far as the forges that have it agree.

export interface RawUser {
  login: string
}

export interface RawRepository {
  full_name: string
  html_url: string
  default_branch: string
  private: boolean
}

export interface RawMilestone {
  id: number
  /** Where there is one, it is what addresses take. */
  number?: number
  title: string
  description: string | null
}

export interface RawIssue {
  number: number
  html_url: string
  title: string
  body: string | null
  state: 'open' | 'closed'
  user: RawUser | null
  labels: { id: number; name: string }[] | null
  milestone: RawMilestone | null
  created_at: string
  updated_at: string
  pull_request?: object | null
}

export interface RawPull extends RawIssue {
  draft?: boolean
  merged_at: string | null
  merge_commit_sha: string | null
  /** Not in every list. */
  mergeable?: boolean | null
  head: { label: string; ref: string; sha: string; repo: { id: number } | null }
  base: { ref: string; repo: { id: number } }
}

export interface RawComment {
  id: number
  body: string
  user: RawUser | null
  created_at: string
  updated_at: string
  /** Not every forge counts them. */
  reactions?: { '+1': number }
}

export interface RawReaction {
  content: string
  user: RawUser | null
  created_at: string
}

export interface RawReview {
  id: number
  body: string
  user: RawUser | null
  state: string
  submitted_at: string
}
