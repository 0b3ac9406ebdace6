// What issues and merge requests have in common.
import {
  loadForgeKit,
  type Issue,
  type ForgeRest as Rest,
  type Thread,
  type Words,
} from '../../gateway/api.ts'

export const kit = await loadForgeKit()

export interface User {
  username: string
}

export interface RawTopic {
  iid: number
  web_url: string
  title: string
  description: string | null
  state: string
  author: User | null
  labels: string[]
  created_at: string
  updated_at: string
}

export function topicOf(raw: RawTopic): Omit<Issue, 'kind' | 'state' | 'milestone'> {
  return {
    number: raw.iid,
    url: raw.web_url,
    title: raw.title,
    text: raw.description ?? '',
    author: kit.loginOf(raw.author),
    labels: raw.labels,
    createdAt: Date.parse(raw.created_at),
    updatedAt: Date.parse(raw.updated_at),
  }
}

/** GitLab would run a line such as `/merge` as the token's owner. It drops carriage returns first. */
export function withoutQuickActions(text: string): string {
  return text.replaceAll('\r', '').replace(/^(?=\/\w+(\s|$))/gm, '\\')
}

export class Project {
  /** The path that its calls begin with. */
  readonly at: string

  constructor(
    readonly rest: Rest,
    path: string,
  ) {
    this.at = `/projects/${kit.segment(path)}`
  }

  pathOf({ kind, number }: Thread): string {
    return `${this.at}/${kind === 'issue' ? 'issues' : 'merge_requests'}/${number}`
  }

  text(text: string): string {
    return withoutQuickActions(this.rest.text(text))
  }

  fields({ title, text }: Partial<Words>): { title?: string; description?: string } {
    return { title: title && this.rest.title(title), description: text && this.text(text) }
  }

  async change(thread: Thread, fields: object): Promise<void> {
    await this.rest.write('PUT', this.pathOf(thread), fields)
  }
}
