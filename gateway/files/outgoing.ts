import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { Author } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Places } from '../delivery/places.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { Workspace } from '../workspace/contract.ts'
import { collect } from './collect.ts'
import { safeName } from './names.ts'

const MAX_BYTES = 50e6
const MAX_SPOOL_BYTES = 500e6
const KEEP_MS = 2 * 24 * 3600_000

/** Sends workspace files to a chat's places. Each is set aside, as it may change before it leaves. */
export class Outgoing {
  constructor(
    private readonly folder: string,
    private readonly journal: Journal,
    private readonly places: Places,
    private readonly secrets: Secrets,
  ) {}

  async send(chat: string, workspace: Workspace, given: string, by: Author): Promise<void> {
    const inside = given.startsWith(`${workspace.folder}/`)
      ? given.slice(workspace.folder.length + 1)
      : given
    const path = posix.normalize(inside)
    const name = safeName(path)
    const content = await collect(name, await workspace.read(path), MAX_BYTES)
    if (!content.length) throw new Refusal('invalid', `${name} is empty.`)
    const leaves = this.places.showing(chat).length > 0
    const blotted = Buffer.from(this.secrets.blot(content.toString('latin1'), '*'), 'latin1')
    const spool = leaves ? await this.setAside(blotted) : undefined
    this.journal.write(chat, by, { type: 'file', name, path, bytes: content.length, spool })
    if (leaves && !blotted.equals(content)) {
      const text = `${name} holds a secret from the settings. Chat apps get it with * in its place.`
      this.journal.say(chat, 'info', text)
    }
  }

  pathOf(spool: string): string {
    return join(this.folder, spool)
  }

  /** Returns how many bytes are left. */
  prune(): number {
    const paths = existsSync(this.folder)
      ? readdirSync(this.folder).map((id) => this.pathOf(id))
      : []
    return paths.reduce((left, path) => {
      const { mtimeMs, size } = statSync(path)
      if (mtimeMs >= Date.now() - KEEP_MS) return left + size
      rmSync(path)
      return left
    }, 0)
  }

  private async setAside(content: Buffer): Promise<string> {
    if (this.prune() + content.length > MAX_SPOOL_BYTES) {
      throw new Refusal(
        'too_many',
        'At most 500 MB of files can be sent in two days. Use the web app.',
      )
    }
    const spool = newId(16)
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    await writeFile(this.pathOf(spool), content)
    return spool
  }
}
