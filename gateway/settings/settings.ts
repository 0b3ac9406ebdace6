import { EventEmitter } from 'node:events'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser'
import { messageOf, Refusal } from '../errors.ts'
import { replaceFile } from '../store/replace-file.ts'
import { coreSchema, isGitUrl, splitLogin, type CoreSettings } from './core.ts'
import {
  checkNames,
  isSet,
  readConfigFile,
  readConfigText,
  readSection,
  variableOf,
  type Section,
  type Values,
} from './read.ts'
import { Secrets } from './secrets.ts'

const SHORTEST_TOKEN = 20

const core: Section = { settings: coreSchema }
// The gateway moves into its state folder, so a relative path means where it was started.
const startFolder = process.cwd()

export function resolveSource(source: string): string {
  return isGitUrl(source) ? source : resolve(startFolder, source.replace(/^~(?=\/|$)/, homedir()))
}

export function readCore(file: Values, env: NodeJS.ProcessEnv): CoreSettings {
  const settings = readSection(core, file, env) as CoreSettings
  const projects = Object.entries(settings.projects).map(
    ([name, project]) => [name, { ...project, source: resolveSource(project.source) }] as const,
  )
  const project = settings.project ?? (env.WORKSPACE_DIR?.trim() || undefined)
  const isName = project === undefined || Object.hasOwn(settings.projects, project)
  return {
    ...settings,
    projects: Object.fromEntries(projects),
    project: isName ? project : resolveSource(project),
  }
}

interface Reading {
  core: CoreSettings
  plugins: Map<string | undefined, Values>
  warnings: string[]
}

/** The settings in force. A change to config.json is taken whole, or not at all. */
export class Settings extends EventEmitter<{ change: [] }> {
  readonly secrets = new Secrets()
  /** Why config.json, as it stands, is not in force. */
  problem?: string
  private reading: Reading

  constructor(
    private readonly file: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly sections: Section[],
  ) {
    super()
    this.reading = this.read(readConfigFile(file))
  }

  get core(): CoreSettings {
    return this.reading.core
  }

  get warnings(): string[] {
    return this.reading.warnings
  }

  of(plugin: string): Values {
    return this.reading.plugins.get(plugin) ?? {}
  }

  /** Whether a variable fixes this key of a plugin, or of the core. */
  isFromEnvironment(plugin: string | undefined, key: string): boolean {
    return isSet(this.env[this.variable(plugin, key)])
  }

  /** Changes keys in config.json, where `undefined` removes one, and puts them in force. `within` is the path to an object inside a setting. */
  save(plugin: string | undefined, changes: Values, within: string[] = []): void {
    const fixed = (within.length ? within.slice(0, 1) : Object.keys(changes)).find((key) =>
      this.isFromEnvironment(plugin, key),
    )
    if (fixed) {
      const variable = this.variable(plugin, fixed)
      throw new Refusal(
        'conflict',
        `${variable} is set in the environment, which wins. Change it there.`,
      )
    }
    // Read again, and refused if it is faulty, so that no edit made by hand is overwritten.
    let text = readConfigText(this.file)
    this.read(readConfigFile(this.file, text))
    for (const [key, value] of Object.entries(changes)) {
      const path = [plugin ?? [], within, key].flat()
      const tree = parseTree(text)
      if (value === undefined && !(tree && findNodeAtLocation(tree, path))) continue
      text = applyEdits(
        text,
        modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
      )
    }
    this.read(readConfigFile(this.file, text))

    replaceFile(this.file, text)
    this.reload()
  }

  reload(): void {
    const before = this.reading
    try {
      this.reading = this.read(readConfigFile(this.file))
      this.problem = undefined
    } catch (error) {
      this.problem = `${messageOf(error)} The earlier settings stay in force.`
    }
    if (!isDeepStrictEqual(before, this.reading)) this.emit('change')
  }

  private variable(plugin: string | undefined, key: string): string {
    return variableOf(this.sections.find(({ name }) => name === plugin) ?? core, key)
  }

  private read(file: Values): Reading {
    const plugins = this.sections.map((section) => {
      const values = readSection(section, file, this.env)
      this.secrets.learn(section.settings, values)
      return [section.name, values] as const
    })
    const warnings = checkNames([core, ...this.sections], file, this.env)
    const values = readCore(file, this.env)
    this.secrets.learn(coreSchema, values)
    for (const source of [
      values.project,
      ...Object.values(values.projects).map((each) => each.source),
    ]) {
      const [, login] = splitLogin(source ?? '')
      // A name alone may be a token, or the name of an account, which is all over its code.
      const isToken = login && login.user.length >= SHORTEST_TOKEN
      this.secrets.add(login?.password || (isToken && login.user))
    }
    return { core: values, plugins: new Map(plugins), warnings }
  }
}
