// Room that is held back. Without it, a chat that has filled the disk could not be deleted, since
// both starting and deleting have to write first.
import { randomBytes } from 'node:crypto'
import { rmSync, statfsSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

const RESERVE_BYTES = 8 * 1024 * 1024
const BLOCK_BYTES = 128 * 1024

export class Reserve {
  constructor(private readonly file: string) {}

  /** Sets it aside, once there is room to spare. */
  async keep(): Promise<void> {
    const isWhole = statSync(this.file, { throwIfNoEntry: false })?.size === RESERVE_BYTES
    if (isWhole || this.free() < 3 * RESERVE_BYTES) return
    // Random, because zeros take no room on a disk that compresses.
    const blocks = Array<Buffer>(RESERVE_BYTES / BLOCK_BYTES).fill(randomBytes(BLOCK_BYTES))
    await writeFile(this.file, blocks).catch(() => rmSync(this.file, { force: true }))
  }

  /** Gives it up, if the disk is nearly full. */
  draw(): void {
    if (this.free() < RESERVE_BYTES) rmSync(this.file, { force: true })
  }

  private free(): number {
    const { bavail, bsize } = statfsSync(dirname(this.file))
    return bavail * bsize
  }
}
