import type { Workspace } from '../../gateway/api.ts'
import type { Context } from './context.ts'
import type { Seeded } from './home.ts'

/** The latest work on each home that is being set up. */
const seeding = new Map<string, Promise<unknown>>()

/** Gives the workspace's KIRO_HOME what every chat gets, and leaves all else in it as it is. */
export async function seedHome(context: Context, workspace: Workspace): Promise<Seeded> {
  const { Home } = await import('./home.ts')
  const { home } = workspace
  const seed = (): Promise<Seeded> => new Home(context, workspace).seed()
  const seeded = seeding.get(home)?.then(seed, seed) ?? seed()
  seeding.set(home, seeded)
  return seeded.finally(() => seeding.get(home) === seeded && seeding.delete(home))
}
