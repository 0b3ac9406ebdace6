import { announceChange } from '../context.ts'
import { seedHome } from '../seed.ts'
import type { Kiro } from '../kiro.ts'

/** Idle agents go. Those at work get the new files, which Kiro is reported to read as they change. */
export async function spreadChange(kiro: Kiro): Promise<void> {
  const { host, processes } = kiro
  announceChange(kiro)
  const seeded = processes.all().map(async ({ workspace }) => {
    await seedHome(kiro, workspace).catch((error: unknown) => {
      host.log.warn({ err: error, workspace: workspace.id }, 'A change waits for Kiro’s next start')
    })
  })
  await Promise.all(seeded)
}
