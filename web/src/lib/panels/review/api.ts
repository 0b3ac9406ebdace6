import { chatPath } from '../../api.ts'
import { request } from '../../request.ts'
import type { Patch } from '../../changes/hunks.ts'
import type { FileChange } from '../../gateway.ts'

/** A checkpoint of a large workspace takes a while. */
const SLOW = { ms: 120_000 }

export interface ChangedFile extends FileChange {
  before: string
  after: string
}

export interface Changes {
  turns: { number: number; title: string }[]
  files: ChangedFile[]
  fileCount: number
}

export function readChanges(chat: string, turn: string): Promise<Changes> {
  const query = turn && `?${new URLSearchParams({ turn })}`
  return request(`${chatPath(chat)}/review${query}`, undefined, SLOW)
}

export function readPatch(chat: string, before: string, after: string): Promise<Patch> {
  const query = new URLSearchParams({ before, after })
  return request(`${chatPath(chat)}/review/patch?${query}`, undefined, SLOW)
}
