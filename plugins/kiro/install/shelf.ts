import { readFileSync } from 'node:fs'
import { readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { findProgram } from '../../../gateway/api.ts'
import type { Release } from './manifest.ts'

export interface Copy {
  /** The version, and the start of the archive's checksum. */
  name: string
  version: string
  folder: string
  bin: string
}

/** The downloaded copies. A copy counts only once the list names it, which takes one rename. */
export class Shelf {
  readonly folder: string
  private readonly list: string

  constructor(tools: string) {
    this.folder = join(tools, 'versions')
    this.list = join(tools, 'versions.txt')
  }

  /** The one in use, then the one before it. That takes over if the first has lost its binary. */
  copies(): Copy[] {
    return this.names()
      .map((name) => this.named(name))
      .filter(({ bin }) => findProgram(bin))
  }

  placeFor({ version, sha256 }: Release): Copy {
    return this.named(`${version}_${sha256.slice(0, 12)}`)
  }

  async use(copy: Copy): Promise<void> {
    const previous = this.copies().find(({ name }) => name !== copy.name)
    await writeFile(`${this.list}.draft`, `${copy.name}\n${previous?.name ?? ''}`, { flush: true })
    await rename(`${this.list}.draft`, this.list)
  }

  /** Removes older copies, and whatever a failed or killed download left. */
  async prune(): Promise<void> {
    const kept = this.copies().map(({ name }) => name)
    for (const name of await readdir(this.folder).catch(() => [])) {
      if (!kept.includes(name)) await rm(join(this.folder, name), { recursive: true, force: true })
    }
  }

  private names(): string[] {
    try {
      return readFileSync(this.list, 'utf8').split('\n').filter(Boolean)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return []
      throw error
    }
  }

  private named(name: string): Copy {
    const folder = join(this.folder, name)
    const version = name.replace(/_[^_]*$/, '')
    return { name, version, folder, bin: join(folder, 'kirocli/bin/kiro-cli') }
  }
}
