import { EventEmitter } from 'node:events'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../errors.ts'
import { coreSchema, type CoreSettings } from './core.ts'
import { checkNames, readConfigFile, readSection, type Section, type Values } from './read.ts'

const core: Section = { settings: coreSchema }
// The gateway moves into its state folder, so a relative path means where it was started.
const startFolder = process.cwd()

export function readCore(file: Values, env: NodeJS.ProcessEnv): CoreSettings {
  const settings = readSection(core, file, env) as CoreSettings
  const project = settings.project ?? env.WORKSPACE_DIR?.trim()
  const absolute = project && resolve(startFolder, project.replace(/^~(?=\/|$)/, homedir()))
  return { ...settings, project: absolute || undefined }
}

/** The settings in force. A change to config.json is taken whole, or not at all. */
export class Settings extends EventEmitter<{ change: [] }> {
  core: CoreSettings
  readonly warnings: string[]
  /** Why config.json, as it stands, is not in force. */
  problem?: string
  private plugins: Map<string | undefined, Values>

  constructor(
    private readonly file: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly sections: Section[],
  ) {
    super()
    ;({ core: this.core, plugins: this.plugins, warnings: this.warnings } = this.read())
  }

  of(plugin: string): Values {
    return this.plugins.get(plugin) ?? {}
  }

  reload(): void {
    let next
    try {
      next = this.read()
      this.problem = undefined
    } catch (error) {
      this.problem = `${messageOf(error)} The earlier settings stay in force.`
      return
    }
    if (isDeepStrictEqual([next.core, next.plugins], [this.core, this.plugins])) return
    this.core = next.core
    this.plugins = next.plugins
    this.emit('change')
  }

  private read(): { core: CoreSettings; plugins: Settings['plugins']; warnings: string[] } {
    const file = readConfigFile(this.file)
    return {
      plugins: new Map(this.sections.map((each) => [each.name, readSection(each, file, this.env)])),
      warnings: checkNames([core, ...this.sections], file, this.env),
      core: readCore(file, this.env),
    }
  }
}
