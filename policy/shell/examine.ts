// From a command line to checks. Each simple command is one, and so is each path that it touches.
import { posix } from 'node:path'
import type { Parser } from 'web-tree-sitter'
import { cite, weaker, withinLimits, type Findings, type Weight } from '../checks.ts'
import { commandCover } from '../covers.ts'
import { TooMuch, type Files } from '../files.ts'
import { from, isAtHome, type Touch } from '../paths.ts'
import { loadShellParser } from '../wasm.ts'
import { Folders } from './folders.ts'
import { namesInArgument, namesInCode } from './names.ts'
import { Notes, type Setting } from './notes.ts'
import { usageOf } from './programs.ts'
import { readScript, type Command } from './syntax.ts'
import { reads, type Usage } from './usage.ts'
import { spell, type Word } from './words.ts'

const MAX_CHARS = 100_000
const MAX_COMMANDS = 2000
/** Of scripts within the arguments of scripts. */
const MAX_NESTING = 8
/** How far into the arguments a wrapped command or a subcommand may begin. */
const MAX_WRAPPER_WORDS = 32

/** Any other variable may choose which program runs, or what that loads. */
const HARMLESS_VARIABLE = /^(LANG|LC_[A-Z]+|TZ|CI|NO_COLOR|FORCE_COLOR|NODE_ENV|RUST_BACKTRACE)$/

/** `folder` is where it starts, if that is not the workspace. */
export async function examineCommand(
  source: string,
  folder: string | undefined,
  files: Files,
): Promise<Findings> {
  const notes = new Notes()
  if (folder) notes.touch(reads(['.']), { folder, weight: 'needed' })
  const examiner = new Examiner(await loadShellParser(), files, notes)
  await withinLimits(notes.doubts, () => examiner.examine(source, folder || files.folder))
  return notes.lookAt(files)
}

class Examiner {
  private readonly scripts = new Set<string>()
  private readonly visited = new Set<string>()
  // What only matters if some part turns out not to be understood.
  private readonly words: Word[] = []
  private readonly named: { touches: Touch[]; folder: string }[] = []
  private hasWrapper = false

  private commands = 0
  private nesting = 0

  constructor(
    private readonly parser: Parser,
    private readonly files: Files,
    private readonly notes: Notes,
  ) {}

  async examine(source: string, folder: string): Promise<void> {
    if (source.length > MAX_CHARS) throw new TooMuch('it is too long to check')
    if (source.includes('\0')) throw new TooMuch('it holds a NUL character')
    await this.script(source.toWellFormed(), [folder], 'needed')
    if (!this.notes.doubts.some(({ kind }) => kind === 'opaque')) return
    // A line such as `export CI=1` has no command in it, and must be allowed as a whole.
    if (!this.commands) this.notes.runs(source.toWellFormed().trim().split(/\s+/), false, 'needed')
    await this.guess()
  }

  private async script(source: string, start: string[], weight: Weight): Promise<void> {
    if (++this.nesting > MAX_NESTING) throw new TooMuch('it is nested too deeply')
    this.scripts.add(source)
    const { commands, unclear, strays } = readScript(this.parser, source)
    for (const why of unclear) this.notes.unclear(why)
    this.words.push(...strays)

    const folders = new Folders(start)
    for (const [at, command] of commands.entries()) {
      folders.reach(command)
      for (const folder of folders.now) await this.command(command, { folder, weight })

      // After `command` or `time`, a `cd` still counts.
      const cd = command.words.findIndex(({ text }) => text === 'cd' || text === 'pushd')
      if (cd < 0 || (cd > 0 && !this.hasWrapper)) continue
      const targets = await this.targets(command.words.slice(cd + 1), folders.now)
      folders.change(cd > 0 ? ['.', ...targets] : targets, command, commands[at + 1])
    }
    for (const folder of folders.visited) this.visited.add(folder)
    this.nesting--
  }

  /** Where a `cd` may lead. */
  private async targets(args: Word[], folders: string[]): Promise<string[]> {
    const last = args.at(-1) ?? { text: '~', dynamic: false }
    if (isAtHome(last.text)) return (await this.files.resolve([last.text])).map(({ path }) => path)
    return (await Promise.all(folders.map((folder) => this.expand(last, folder)))).flat()
  }

  private async command(command: Command, setting: Setting): Promise<void> {
    const { after, variables, words, redirects } = command
    const { notes } = this
    this.words.push(...words)
    for (const name of variables.filter((one) => !HARMLESS_VARIABLE.test(one))) {
      notes.unclear(`the variable ${cite(name)} may change what runs`)
    }
    for (const { capability, target } of redirects) {
      const paths = await this.expand(target, setting.folder)
      notes.touch(
        paths.map((path) => ({ capability, path })),
        setting,
      )
      if (capability === 'read') continue
      notes.doubts.push({ kind: 'visible', why: `it redirects output to ${cite(target.text)}` })
    }
    if (!words[0]) return
    if (words[0].glob) notes.unclear('a glob chooses the program')

    const written = words.map(({ text }) => text)
    const expansions: string[][] = []
    for (const word of words) expansions.push(await this.expand(word, setting.folder))
    const expanded = expansions.flat()
    const isPiped = after === '|' && redirects.every(({ capability }) => capability === 'write')
    const usage = this.program(expanded, setting, isPiped)
    if (usage.unclear) notes.unclear(usage.unclear)

    // Anyone can name a program of their own ./cat.
    const isOnPath = !words[0].text.includes('/')
    const readOnly = !!usage.readOnly && isOnPath && globsGiveFiles(words, expansions, usage)
    const hasGlob = words.some(({ glob }) => glob)
    const top = this.files.folder
    const start = posix.relative(top, posix.resolve(top, setting.folder)) || '.'
    const cover = usage.wraps ? undefined : commandCover(written, hasGlob, start)
    notes.runs(written, readOnly, setting.weight, cover)

    const weight = weaker(setting.weight)
    const plain = plainly(expanded, usage)
    if (spell(plain) !== spell(written)) notes.runs(plain, readOnly, weight)
    await this.wrapped(usage, { ...setting, weight })
  }

  /** Notes what a program does with its arguments. */
  private program([path = '', ...args]: string[], setting: Setting, isPiped: boolean): Usage {
    if (++this.commands > MAX_COMMANDS) throw new TooMuch('it has too many parts to check')
    const { notes } = this
    const name = posix.basename(path)
    const usage = usageOf(name, args, isPiped)
    if (path.includes('/')) notes.touch(reads([path]), { ...setting, weight: 'guessed' })
    if (usage.folder) notes.touch(reads([usage.folder]), setting)

    const folder = usage.folder ? from(setting.folder, usage.folder) : setting.folder
    const weight = usage.readOnly ? setting.weight : weaker(setting.weight)
    notes.touch(usage.touches ?? [], { folder, weight })
    if (usage.shows) notes.shows(usage.shows, { folder, weight })
    if (!usage.complete && !usage.wraps && !usage.plainly) {
      for (const rest of pastFlags(args)) notes.runs([name, ...rest], false, 'guessed')
    }
    if (usage.names) this.named.push({ touches: usage.names, folder })
    if (!usage.complete) notes.mayUse(args.flatMap(namesInArgument), folder)
    notes.mayUse(usage.addresses ?? [], folder)
    return usage
  }

  /** A wrapper's flags are not known, so its command may begin at any argument. */
  private async wrapped({ wraps, script }: Usage, setting: Setting): Promise<void> {
    if (!wraps) return
    this.hasWrapper = true
    if (script) await this.script(script, [setting.folder], setting.weight)

    let { weight } = setting
    for (const [at, word] of wraps.slice(0, MAX_WRAPPER_WORDS).entries()) {
      if (/^-|^[\d.]+[smhd]?$|[\s=]/.test(word)) continue
      const words = wraps.slice(at)
      const usage = this.program(words, { ...setting, weight }, false)
      this.notes.runs(plainly(words, usage), !!usage.readOnly, weight)
      if (usage.script) await this.script(usage.script, [setting.folder], weight)
      // The first word that is no wrapper is the command. Any later one may be.
      if (!usage.wraps) weight = 'guessed'
    }
  }

  /** Looks through a line that is not understood for whatever it plainly runs or names. */
  private async guess(): Promise<void> {
    const texts = (): string[] => [
      ...new Set([...this.scripts, ...this.words.map(({ text }) => text)]),
    ]
    for (let depth = 0; ; depth++) {
      const hidden = new Set([
        // Tree-sitter misses backticks in a here-document or a `${…}`, and splits a continued word.
        ...texts().flatMap((text) =>
          Array.from(text.matchAll(/`([^`]+)`/g), ([, inner = '']) => inner),
        ),
        ...Array.from(this.scripts, (script) => script.replaceAll('\\\n', '')),
        ...(this.hasWrapper ? texts().filter((text) => /[\s;&|<>]/.test(text)) : []),
      ]).difference(this.scripts)
      if (!hidden.size) break
      if (depth === MAX_NESTING) throw new TooMuch('it is nested too deeply')
      for (const script of hidden) await this.script(script, [...this.visited], 'guessed')
    }

    const names = [...new Set(texts().flatMap(namesInCode))]
    const globs = new Map(this.words.flatMap((word) => (word.glob ? [[word.text, word]] : [])))
    for (const folder of this.visited) {
      this.notes.mayUse(names, folder)
      for (const word of globs.values()) this.notes.mayUse(await this.expand(word, folder), folder)
    }
    // As in `find … | xargs cat` and `cat $(find …)`.
    const passesNames =
      this.hasWrapper || [...this.scripts].some((text) => /\$\(|`|\bread /.test(text))
    for (const { touches, folder } of passesNames ? this.named : []) {
      this.notes.touch(touches, { folder, weight: 'guessed' })
    }
  }

  /** The words that a glob may become. One that matches nothing stays as it is. */
  private async expand({ text, glob }: Word, folder: string): Promise<string[]> {
    const matches = glob ? await this.files.expand(folder, glob.pieces) : []
    const flag = matches.find((name) => name.startsWith('-'))
    if (flag) this.notes.unclear(`the file ${cite(flag)} would pass for a flag`)
    return matches.length && !glob?.widened ? matches : [...new Set([text, ...matches])]
  }
}

/** Whether whatever a glob matched is taken for a file, and not a pattern, script or flag's value. */
function globsGiveFiles(words: Word[], expansions: string[][], usage: Usage): boolean {
  const matched = expansions.filter((names, at) => names.length > 1 || names[0] !== words[at]?.text)
  if (!matched.length || words[0]?.text === 'echo') return true
  const paths = new Set(usage.touches?.map(({ path }) => path))
  // If a word is there twice, only one of the two need be a file.
  const isRepeated = new Set(expansions.flat()).size < expansions.flat().length
  return !isRepeated && matched.flat().every((name) => paths.has(name))
}

/** The arguments from each word that may be the subcommand, as in `kubectl -n prod delete`. */
function pastFlags(args: string[]): string[][] {
  const rests: string[][] = []
  for (const [at, arg] of args.slice(0, MAX_WRAPPER_WORDS).entries()) {
    if (/^[-+]/.test(arg)) continue
    if (at) rests.push(args.slice(at))
    // Only a word that follows a flag can be that flag's value.
    if (!/^-[^=]*$/.test(args[at - 1] ?? '')) break
  }
  return rests
}

/** A command as a rule would name it: `git push` for `/usr/bin/git -C x push`. */
function plainly([path = '', ...args]: string[], usage: Usage): string[] {
  return usage.plainly ?? [posix.basename(path), ...args]
}
