import { posix } from 'node:path'
import { checkAddress } from '../addresses.ts'
import { withinLimits, type Check, type Doubt, type Findings, type Weight } from '../checks.ts'
import type { Cover } from '../contract.ts'
import type { Files } from '../files.ts'
import { checkPaths, impliedChecks, type PlacedTouch, type Touch } from '../paths.ts'
import { reads, writes, type Usage } from './usage.ts'
import { spell } from './words.ts'

/** Where and how surely something happens. */
export interface Setting {
  folder: string
  weight: Weight
}

/** Gathers what a command line does, so that the files can be looked at all at once. */
export class Notes {
  readonly doubts: Doubt[] = []
  private readonly checks: Check[][] = []
  /** By all that sets one apart, since a wrapper's arguments are met many times. */
  private readonly touches = new Map<string, PlacedTouch>()
  private readonly showings: (Setting & Required<Pick<Usage, 'shows'>>)[] = []

  unclear(why: string): void {
    this.doubts.push({ kind: 'opaque', why })
  }

  runs(words: string[], readOnly: boolean, weight: Weight, cover?: Cover): void {
    const [command, program] = [spell(words).normalize(), posix.basename(words[0] ?? '')]
    this.checks.push([
      { facts: { capability: 'shell', command, program, readOnly }, weight, cover },
    ])
  }

  touch(touches: Touch[], { folder, weight: usual }: Setting): void {
    for (const touch of touches) {
      const weight = touch.unsure ? 'guessed' : usual
      const { capability, path, sweep, copy } = touch
      const key = JSON.stringify([capability, weight, folder, path, sweep?.id, copy])
      this.touches.set(key, { ...touch, folder, weight })
    }
  }

  shows(shows: NonNullable<Usage['shows']>, setting: Setting): void {
    this.showings.push({ ...setting, shows })
  }

  /** Each of these may be an address that is fetched, or a file that is read or written. */
  mayUse(names: string[], folder: string): void {
    this.checks.push(names.flatMap((name) => checkAddress(name, 'guessed') ?? []))
    const paths = names.filter((name) => !name.includes('://'))
    this.touch([...reads(paths), ...writes(paths)], { folder, weight: 'guessed' })
  }

  async lookAt(files: Files): Promise<Findings> {
    const { checks, doubts } = this
    await withinLimits(doubts, async () => {
      const found = await checkPaths([...this.touches.values()], files)
      checks.push(found.checks)
      doubts.push(...found.doubts)

      for (const { shows, folder, weight } of this.showings) {
        const [real] = await files.resolve([folder])
        const paths = await shows(real?.path ?? folder, files)
        checks.push(impliedChecks({ capability: 'read', weight }, paths, files, true))
      }
    })
    return { checks: checks.flat(), doubts }
  }
}
