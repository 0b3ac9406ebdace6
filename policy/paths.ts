// From the paths that a call names to checks on the files that it would really touch.
import { posix } from 'node:path'
import {
  weaker,
  withinLimits,
  type Check,
  type Doubt,
  type Findings,
  type PathFacts,
  type Weight,
} from './checks.ts'
import { pathCover } from './covers.ts'
import type { Files, RealPath } from './files.ts'
import { everyLink, type Sweep } from './sweeps.ts'
import { isWithin } from './within.ts'

export interface Touch {
  capability: 'read' | 'write'
  /** As it was written. */
  path: string
  /** Finds the files that it goes on to, if the path is a folder. */
  sweep?: Sweep
  /** Where that folder is copied or moved to, with those files. */
  copy?: Copy
  /** It may not be a path at all. */
  unsure?: boolean
}

export interface Copy {
  /** As it was written. */
  target: string
  /** What the copy is called, if the target is a folder already. */
  name: string
}

export interface PlacedTouch extends Touch {
  /** Where a relative path starts. */
  folder: string
  weight: Weight
}

export async function checkPaths(touches: PlacedTouch[], files: Files): Promise<Findings> {
  const spelled = touches.flatMap((touch) => spellings(touch).map((path) => ({ touch, path })))
  const reals = await files.resolve(spelled.map(({ path }) => path))
  const found: Check[][] = []
  const doubts: Doubt[] = []
  for (const [at, { touch, path }] of spelled.entries()) {
    const real = reals[at]
    if (!real) throw new Error('a path was left unresolved')
    // Most words are not paths, even those that look like one, such as `event.key`.
    const isMissing = real.kind === 'missing'
    if (touch.weight === 'guessed' && isMissing && !/^\.|\//.test(touch.path)) continue
    found.push([realCheck(touch, real, files, false)])

    // A link named .env counts as one, wherever it leads.
    const named = posix.normalize(path)
    if (named !== real.path && named.startsWith('/')) {
      found.push(impliedChecks(touch, [named], files, false))
    }
    const { sweep } = touch
    if (!sweep || real.kind !== 'folder') continue
    await withinLimits(doubts, async () =>
      found.push(await sweepChecks(touch, sweep, real.path, files)),
    )
  }
  return { checks: found.flat(), doubts }
}

/** Checks on absolute paths that need no resolving. */
export function impliedChecks(
  { capability, weight }: Pick<PlacedTouch, 'capability' | 'weight'>,
  paths: string[],
  files: Files,
  swept: boolean,
): Check[] {
  return paths.map((path) => ({
    facts: { capability, ...locate(path, files), swept },
    weight: weaker(weight),
  }))
}

/** Keeps each `..`, because after a link it leads to the parent of the link's target. */
export function from(folder: string, path: string): string {
  return path.startsWith('/') ? path : `${folder}/${path}`
}

export function isAtHome(path: string): boolean {
  return /^~(\/|$)/.test(path)
}

/** Relative to the workspace, if it is within that. */
export function locate(absolute: string, { folder }: Files): Pick<PathFacts, 'path' | 'inside'> {
  const inside = isWithin(absolute, folder)
  const path = inside ? absolute.slice(folder.length + 1) || '.' : absolute
  return { path: path.replace(/(?<=.)\/$/, '').normalize(), inside }
}

/** Programs differ: some tidy a path before they open it, and some expand a `~`. */
function spellings({ folder, path }: PlacedTouch): string[] {
  const whole = from(folder, path)
  return [
    whole,
    ...(whole.includes('/..') ? [posix.normalize(whole)] : []),
    ...(isAtHome(path) ? [path] : []),
  ]
}

function realCheck(touch: PlacedTouch, real: RealPath, files: Files, swept: boolean): Check {
  const facts = { capability: touch.capability, ...locate(real.path, files), swept }
  // Allowing a command allows what it does within the workspace, and nothing beyond.
  const weight = touch.weight === 'implied' && !facts.inside ? 'needed' : touch.weight
  return { facts, weight, cover: pathCover(facts, real.kind === 'folder') }
}

async function sweepChecks(
  touch: PlacedTouch,
  sweep: Sweep,
  folder: string,
  files: Files,
): Promise<Check[]> {
  const names = await sweep.find(folder, files)
  const paths = names.map((name) => inFolder(folder, name))
  const reads = impliedChecks(touch, paths, files, true)
  const checks = touch.copy
    ? reads.concat(await copyChecks(touch, touch.copy, names, files))
    : reads
  if (!sweep.followsLinks) return checks
  const targets = (await files.resolve(paths)).filter((real, at) => real.path !== paths[at])
  return checks.concat(targets.map((real) => realCheck(touch, real, files, true)))
}

/** Each file is written anew where the folder lands, and through any link that has its name. */
async function copyChecks(
  touch: PlacedTouch,
  { target, name }: Copy,
  names: string[],
  files: Files,
): Promise<Check[]> {
  const named = isAtHome(target) ? target : from(touch.folder, target)
  const [outer, inner] = await files.resolve([named, `${named}/${name}`])
  const landing = outer?.kind === 'folder' ? inner : outer
  if (!landing) throw new Error('a path was left unresolved')
  const links = landing.kind === 'folder' ? await everyLink.find(landing.path, files) : []
  const inTheWay = new Set(links).intersection(new Set(names))
  const behind = await files.resolve([...inTheWay].map((link) => inFolder(landing.path, link)))
  const paths = names.map((each) => inFolder(landing.path, each))
  const writing = { capability: 'write', weight: touch.weight } as const
  return impliedChecks(writing, paths.concat(behind.map(({ path }) => path)), files, true)
}

/** Without `join` where it can, since a sweep finds many thousands. */
function inFolder(folder: string, name: string): string {
  if (folder === '/' || name.startsWith('../')) return posix.join(folder, name)
  return `${folder}/${name.replace(/^\.\//, '')}`
}
