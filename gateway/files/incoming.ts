import { join } from 'node:path'
import type { Attached } from '../agent/blocks.ts'
import type { Prompt } from '../chat/queue.ts'
import type { Channel } from '../delivery/contract.ts'
import { Refusal } from '../errors.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Workspace } from '../workspace/contract.ts'
import { collect, tooLarge } from './collect.ts'
import type { PromptFile, Transcriber } from './contract.ts'
import { safeName } from './names.ts'
import { MAX_BYTES, pathOf, save } from './uploads.ts'

const FETCH_MS = 5 * 60_000
/** No agent is handed a larger file whole, so it need not be kept in memory. */
const KEPT_BYTES = 4e6

export interface Fetched {
  attached: Attached[]
  /** The text of each voice note. */
  heard: string[]
}

/** Fetches what came with a prompt: files into the workspace, and voice notes as text. */
export class Attachments {
  constructor(
    private readonly channels: Registry<Channel>,
    private readonly transcribers: Registry<Transcriber>,
  ) {}

  /** Throws a `Refusal` if trying again would not help. */
  async fetch(prompt: Prompt, workspace: Workspace, stop: AbortSignal): Promise<Fetched> {
    const fetched: Fetched = { attached: [], heard: [] }
    for (const [position, file] of prompt.files.entries()) {
      if (!file.channel) {
        fetched.attached.push(await uploaded(workspace, file))
        continue
      }
      const name = safeName(file.name)
      const transcriber = file.voice ? this.transcriber() : undefined
      const files = this.channels.get(file.channel)?.files
      if (!files)
        throw new Error(`${name} cannot be fetched while ${file.channel} is not connected.`)
      const maxBytes = Math.min(files.maxBytes.download, MAX_BYTES)
      if ((file.bytes ?? 0) > maxBytes) throw tooLarge(name, maxBytes)
      const signal = AbortSignal.any([stop, AbortSignal.timeout(FETCH_MS)])
      const content = await collect(name, await files.download(file, signal), maxBytes)

      if (transcriber) {
        const text = (
          await transcriber.transcribe({ name, type: file.type, content }, signal)
        ).trim()
        if (!text) throw new Refusal('invalid', 'No words could be made out in that voice note.')
        fetched.heard.push(text)
      } else {
        const path = pathOf(`${prompt.id}-${position + 1}-${name}`)
        await save(workspace, path, content)
        const kept = content.length <= KEPT_BYTES ? content : undefined
        fetched.attached.push({ path: join(workspace.folder, path), content: kept })
      }
    }
    return fetched
  }

  private transcriber(): Transcriber {
    const transcriber = this.transcribers.all().at(-1)
    if (!transcriber) throw new Refusal('unavailable', 'No plugin turns voice notes into text.')
    transcriber.check()
    return transcriber
  }
}

async function uploaded(workspace: Workspace, { name, source }: PromptFile): Promise<Attached> {
  const bytes = await workspace.read(pathOf(source)).catch(() => {
    throw new Refusal('not_found', `${name} is no longer in the workspace. Attach it again.`)
  })
  const content = await collect(name, bytes, KEPT_BYTES).catch(() => undefined)
  return { path: join(workspace.folder, pathOf(source)), content }
}
