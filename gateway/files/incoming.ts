import { join } from 'node:path'
import type { Attached } from '../agent/blocks.ts'
import type { Prompt } from '../chat/queue.ts'
import type { Channel } from '../delivery/contract.ts'
import { Refusal } from '../errors.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import { collect, tooLarge } from './collect.ts'
import type { Transcriber } from './contract.ts'
import { safeName } from './names.ts'

const FOLDER = '.postern/attachments'
const MAX_BYTES = 100e6
const FETCH_MS = 5 * 60_000
/** No agent is handed a larger file whole, so it need not be kept in memory. */
const KEPT_BYTES = 4e6

// The folder ignores itself, so that what was sent never ends up in the user's branch.
const SAVE = `mkdir -p ${FOLDER}; [ -e .postern/.gitignore ] || echo '*' >.postern/.gitignore
  rm -f "$1"; cat >"$1"`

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
        const path = `${FOLDER}/${prompt.id}-${position + 1}-${name}`
        await runScript(workspace, SAVE, [path], content)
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
