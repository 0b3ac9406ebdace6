// Where attachments lie in a workspace, and putting them there straight from a request.
import { Readable } from 'node:stream'
import { UPLOADS, type Uploaded } from '../chat/events.ts'
import { messageOf, Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Workspace } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import { LONG_MS, runScript } from '../workspace/script.ts'
import { succeeded } from '../workspace/spawner.ts'
import { tooLarge } from './collect.ts'
import type { PromptFile } from './contract.ts'
import { safeName } from './names.ts'

const FOLDER = '.postern/attachments'
export const MAX_BYTES = UPLOADS.bytes

// The folder ignores itself, so that what was sent never ends up in the user's branch.
const SAVE = `mkdir -p ${FOLDER}; [ -e .postern/.gitignore ] || echo '*' >.postern/.gitignore
  rm -f "$1"; cat >"$1"`

export function pathOf(id: string): string {
  return `${FOLDER}/${id}`
}

export async function save(
  workspace: Workspace,
  path: string,
  input: Uint8Array | Readable,
): Promise<void> {
  succeeded(await workspace.run(shell(SAVE, path), { input, timeoutMs: LONG_MS }))
}

export interface Arriving {
  name: string
  /** As it was announced, if it was. */
  bytes?: number
  content: AsyncIterable<Uint8Array>
}

/** Streams a file in. Nothing stays of one that is too large or is cut off. */
export async function upload(open: () => Promise<Workspace>, file: Arriving): Promise<Uploaded> {
  const name = safeName(file.name)
  if ((file.bytes ?? 0) > MAX_BYTES) throw tooLarge(name, MAX_BYTES)
  const [workspace, id] = [await open(), `${newId(6)}-${name}`]
  let [bytes, failure]: [number, unknown] = [0, undefined]
  // It ends where the request fails, because the program that writes would otherwise wait.
  async function* counted(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of file.content) {
        if ((bytes += chunk.length) > MAX_BYTES) throw tooLarge(name, MAX_BYTES)
        yield chunk
      }
    } catch (error) {
      failure = error
    }
  }
  await save(workspace, pathOf(id), Readable.from(counted())).catch((error: unknown) => {
    failure ??= error
  })
  if (!failure) return { id, name, bytes }
  await discard(workspace, id)
  if (failure instanceof Refusal) throw failure
  throw new Refusal('unavailable', `${name} could not be saved: ${messageOf(failure)}`)
}

export async function discard(workspace: Workspace, id: string): Promise<void> {
  await runScript(workspace, 'rm -f "$1"', [pathOf(uploadedFile(id).source)])
}

/** Refuses an id that no upload can have. */
export function uploadedFile(id: string): PromptFile {
  const [, name] = /^\w+-([^/\0]+)$/.exec(id) ?? []
  if (!name) throw new Refusal('invalid', 'That is not the id of an uploaded file.')
  return { name: safeName(name), source: id }
}
