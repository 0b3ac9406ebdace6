import { chmod, mkdir, open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable } from 'node:stream'

const UNPACKED_BYTES = 2 ** 32

/** Unpacks a tar stream into a new folder, which every user can read and only the gateway write. */
export async function unpack(archive: Readable, folder: string): Promise<void> {
  const { extract } = await import('tar')
  // Closed until its modes have been set.
  await mkdir(folder, { mode: 0o700 })
  let bytes = 0
  await extract({
    input: archive,
    cwd: folder,
    // A path or link that leads out, or a device, is then an error.
    strict: true,
    preserveOwner: false,
    filter: (_path, entry) => (bytes += entry.size) <= UNPACKED_BYTES,
  })
  if (bytes > UNPACKED_BYTES) throw new Error('The archive unpacks to over 4 GiB.')
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isSymbolicLink()) await settle(join(entry.parentPath, entry.name))
  }
  await chmod(folder, 0o755)
}

/** Workspaces may run as another user, whatever the gateway's umask is. */
export async function makeOpenFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true })
  await chmod(folder, 0o755)
}

/** Flushed too, so that a power cut cannot leave half a file in what counts as installed. */
async function settle(path: string): Promise<void> {
  const file = await open(path)
  try {
    await file.chmod((await file.stat()).mode & 0o100 ? 0o755 : 0o644)
    await file.sync()
  } finally {
    await file.close()
  }
}
