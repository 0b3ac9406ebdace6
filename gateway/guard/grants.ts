import { EventEmitter } from 'node:events'
import type { Audit } from '../access/audit.ts'
import { reveal } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Database } from '../store/database.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { Grant } from './contract.ts'

/** An "Always", or a verdict on one file of a project's own agent settings. */
export type GrantKind = 'always' | 'approved' | 'refused'

export interface NewGrant {
  kind: GrantKind
  /** What those who read this kind go by. */
  subject: string
  words: string
  chat: string
  /** Whether it holds for the chat's whole project, if the chat has one. */
  wide: boolean
  by: Author
}

/** What owners have decided for good. */
export class Grants extends EventEmitter<{ change: [kind: GrantKind] }> {
  constructor(
    private readonly db: Database,
    private readonly chats: Chats,
    private readonly workspaces: Workspaces,
    private readonly audit: Audit,
  ) {
    super()
  }

  add({ kind, subject, words, chat, wide, by }: NewGrant): void {
    const { workspace, title } = this.chats.get(chat)
    if (!workspace) return
    const project = wide ? this.workspaces.facts(workspace).origin : undefined
    const where = project ? `the project ${project.name}` : `the chat “${title ?? chat}”`
    const grant: Grant = { id: newId(6), words: reveal(words), where, by: by.name, at: Date.now() }
    const scope = project?.source ?? workspace
    // The later verdict on a file stands.
    this.db.run(
      'DELETE FROM grants WHERE scope = ? AND subject = ? AND kind != ?',
      scope,
      subject,
      kind,
    )
    const sql = 'INSERT OR IGNORE INTO grants VALUES (?, ?, ?, ?, ?)'
    this.db.run(sql, grant.id, scope, kind, subject, JSON.stringify(grant))
    this.audit.record('grant.added', by, { grant: grant.id, words, where })
    this.emit('change', kind)
  }

  /** Those that hold in a workspace. */
  of(workspace: string, kind: GrantKind): { id: string; subject: string }[] {
    const project = this.workspaces.facts(workspace).origin?.source ?? null
    const sql = 'SELECT id, subject FROM grants WHERE scope IN (?, ?) AND kind = ?'
    return this.db.all(sql, workspace, project, kind)
  }

  /** The newest first. */
  all(): Grant[] {
    const rows = this.db.all<{ json: string }>('SELECT json FROM grants ORDER BY rowid DESC')
    return rows.map(({ json }) => JSON.parse(json) as Grant)
  }

  revoke(id: string, by: Author): Grant {
    const sql = 'DELETE FROM grants WHERE id = ? RETURNING kind, json'
    const row = this.db.get<{ kind: GrantKind; json: string }>(sql, id)
    if (!row) throw new Refusal('not_found', 'There is no such grant. /always lists them.')
    const grant = JSON.parse(row.json) as Grant
    this.audit.record('grant.revoked', by, { grant: id, words: grant.words, where: grant.where })
    this.emit('change', row.kind)
    return grant
  }
}
