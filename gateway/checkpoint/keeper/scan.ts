import { accessSync, constants, readdirSync } from 'node:fs'
import { contentOf, FILE, FOLDER, kindOf, LINK, statsOf, UID, unless, type Loans } from './disk.ts'
import type { HistoryLimits } from './history.ts'
import { ignoredBy, type Rules } from './ignored.ts'
import type { Found, Last } from './last.ts'
import { onDisk, STAGE, toText } from './paths.ts'

export interface Limits extends HistoryLimits {
  /** Folders count too. */
  files: number
  bytes: number
  fileBytes: number
  /** For what a change of the rules has only just hidden. */
  hiddenFiles: number
  hiddenBytes: number
}

export class PastLimit extends Error {}

/** What decides, besides the rules as they are now, whether a path is covered. */
export interface Cover {
  limits: Limits
  last: Last
  /** The gateway's state folder, if it lies in the workspace. */
  apart?: string
  /** Covered, whatever the rules say. */
  isHeld(found: Found): boolean
  isTracked(path: string): boolean
  /** Whether a new path is covered if only the last checkpoint's rules would have it so. */
  mayBeHidden(found: Found): boolean
}

const GONE = ['ENOENT', 'ENOTDIR']
const KINDS = [FILE, FOLDER, LINK]

/** One walk through the workspace. Git is asked only about what is new, a round at a time. */
export class Scan {
  /** A folder stands for all that is in it. */
  readonly ignored: Found[] = []
  /** Someone else's, and closed to the workspace. */
  readonly unreadable: Found[] = []
  readonly rules: Rules = new Map()
  /** The names in each folder, with slashes between. */
  readonly listings = new Map<string, string>()
  private readonly unknown: Found[] = []
  private readonly total = { files: 0, bytes: 0, hiddenFiles: 0, hiddenBytes: 0 }
  private readonly cover: Cover
  private readonly loans: Loans
  private readonly report: (found: Found) => void

  /** `report` is told of each path that is covered. */
  constructor(cover: Cover, loans: Loans, report: (found: Found) => void) {
    this.cover = cover
    this.loans = loans
    this.report = report
    this.enter()
    while (this.unknown.length) this.decide(this.unknown.splice(0))
  }

  /** With no folder, the top. */
  private enter({
    path: folder = '',
    untouched,
    sameRules: sameAbove = true,
  }: Partial<Found> = {}): void {
    const { last, apart } = this.cover
    const prefix = folder && `${folder}/`
    const listing = (untouched ? last.note.listings.get(folder) : undefined) ?? listingOf(folder)
    this.listings.set(folder, listing)
    const names = listing ? listing.split('/') : []
    if (names.includes('.gitignore')) this.readRules(folder, `${prefix}.gitignore`)
    const sameRules = sameAbove && this.rules.get(folder) === last.note.rules.get(folder)
    for (const name of names) {
      const path = prefix + name
      if (name === '.git' || path === STAGE || path === apart) continue
      const stats = unless(GONE, () => statsOf(path))
      // Sockets and the like hold nothing.
      if (!stats || !KINDS.includes(kindOf(stats.mode))) continue
      const found = last.compare(path, stats, sameRules)
      if (this.cover.isHeld(found)) this.admit(found)
      else if (sameRules && last.ignored(found)) this.ignored.push(found)
      else this.unknown.push(found)
    }
  }

  private readRules(folder: string, path: string): void {
    const stats = statsOf(path)
    if (!stats?.isFile() || stats.size > this.cover.limits.fileBytes) return
    const text = unless(['EACCES'], () => contentOf(path, stats.mode))
    if (text) this.rules.set(folder, text.toString('latin1'))
  }

  private decide(round: Found[]): void {
    const { cover, total } = this
    const ignored = ignoredBy(this.rules, round)
    const suspects = round.filter(
      (found) => ignored.has(found.path) && !found.sameRules && cover.mayBeHidden(found),
    )
    const ignoredBefore = ignoredBy(cover.last.note.rules, suspects)
    const hidden = new Set(suspects.filter(({ path }) => !ignoredBefore.has(path)))
    for (const found of round) {
      if (hidden.has(found)) {
        total.hiddenFiles++
        total.hiddenBytes += found.stats.size
      }
      if (!ignored.has(found.path) || hidden.has(found) || cover.isTracked(found.path))
        this.admit(found)
      else this.ignored.push(found)
    }
  }

  private admit(found: Found): void {
    if (!this.canRead(found)) return void this.unreadable.push(found)
    this.count(found)
    this.report(found)
    if (found.isFolder) this.enter(found)
  }

  private canRead({ path, stats, isFolder, mode }: Found): boolean {
    if (mode === LINK) return true
    const [owners, anyones] = isFolder ? [0o500, 0o555] : [0o400, 0o444]
    const needed = stats.uid === UID ? owners : anyones
    if ((mode & needed) === needed) return true
    const rights = constants.R_OK | (isFolder ? constants.X_OK : 0)
    const check = (): boolean => {
      this.loans.lend(path, stats, owners)
      accessSync(onDisk(path), rights)
      return true
    }
    return unless([...GONE, 'EACCES'], check) ?? false
  }

  private count({ path, stats, isFolder }: Found): void {
    const { total } = this
    const { limits } = this.cover
    total.files++
    if (!isFolder) total.bytes += stats.size
    if (!isFolder && stats.size > limits.fileBytes)
      throw new PastLimit(`${toText(path)} is larger than ${limits.fileBytes / 1e6} MB`)
    if (total.files > limits.files)
      throw new PastLimit(`there are more than ${limits.files.toLocaleString('en')} files`)
    if (total.bytes > limits.bytes)
      throw new PastLimit(`the files come to more than ${limits.bytes / 1e9} GB`)
    if (total.hiddenFiles > limits.hiddenFiles || total.hiddenBytes > limits.hiddenBytes)
      throw new PastLimit('too much is newly ignored')
  }
}

function listingOf(folder: string): string {
  return unless(GONE, () => readdirSync(onDisk(folder || '.'), 'latin1'))?.join('/') ?? ''
}
