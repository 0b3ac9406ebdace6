// Kiro asks before an edit without saying what it would change, so that is worked out here.
import {
  collect,
  fileDiff,
  Refusal,
  shownPath,
  type FileDiff,
  type Params,
  type Workspace,
} from '../../../gateway/api.ts'

const MAX_FILE_BYTES = 4 * 1024 * 1024

export function isPreviewable(toolId: unknown): boolean {
  return toolId === 'fs_write' || toolId === 'str_replace'
}

/** The exact change, or nothing if it cannot be known: a guess has no place on a card. */
export async function previewEdit(
  workspace: Workspace,
  toolId: unknown,
  input: Params,
): Promise<FileDiff | undefined> {
  const { path, text } = input
  if (typeof path !== 'string') return undefined
  const before = await readText(workspace, path)
  if (before === undefined) return undefined
  const after = toolId === 'fs_write' ? text : replaced(before, input)
  if (typeof after !== 'string') return undefined
  return fileDiff(shownPath(path, workspace.folder), before, after)
}

function replaced(before: string, { oldStr, newStr, replace_all }: Params): string | undefined {
  if (!oldStr || typeof oldStr !== 'string' || typeof newStr !== 'string') return undefined
  const parts = before.split(oldStr)
  const isClear = parts.length === 2 || (parts.length > 2 && replace_all === true)
  return isClear ? parts.join(newStr) : undefined
}

/** A file that does not exist is empty. One that is too large, or out of reach, is unknown. */
async function readText(workspace: Workspace, path: string): Promise<string | undefined> {
  try {
    return (await collect(path, await workspace.read(path), MAX_FILE_BYTES)).toString()
  } catch (error) {
    return error instanceof Refusal && error.code === 'not_found' ? '' : undefined
  }
}
