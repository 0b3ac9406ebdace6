import { basename } from 'node:path'
import { closest } from 'fastest-levenshtein'
import { Refusal } from '../errors.ts'
import { isGitUrl, splitLogin, type Login, type ProjectSettings } from '../settings/core.ts'
import type { Settings } from '../settings/settings.ts'

/** A folder or repository that workspaces start from. */
export interface Project extends ProjectSettings {
  name: string
  login?: Login
}

/** An address may hold a token, which must be on no command line, in no file and on no page. */
export function projectOf(name: string, settings: ProjectSettings): Project {
  const [source, login] = splitLogin(settings.source)
  return { ...settings, name, source, login }
}

export function nameFor(source: string): string {
  const last = basename(
    isGitUrl(source) ? splitLogin(source)[0].replaceAll(':', '/') : source,
    '.git',
  )
  return last.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60) || 'project'
}

/** The projects that the settings name. */
export class Projects {
  constructor(private readonly settings: Settings) {}

  /** The default first. */
  all(): Project[] {
    const { project: chosen, projects } = this.settings.core
    const listed = Object.entries(projects).map(([name, project]) => projectOf(name, project))
    if (chosen === undefined) return listed
    const first = listed.find(
      ({ name, source }) => name === chosen || source === splitLogin(chosen)[0],
    )
    if (first) return [first, ...listed.filter((project) => project !== first)]
    const name = Object.hasOwn(projects, nameFor(chosen)) ? `${nameFor(chosen)}-2` : nameFor(chosen)
    return [projectOf(name, { source: chosen, copy: [] }), ...listed]
  }

  /** Saves a project, and returns its name. */
  add(name: string, project: ProjectSettings): string {
    // By name, so that the default does not hang on the order of the list.
    const first = this.get(null)?.name ?? name
    this.settings.save(undefined, { [name]: project }, ['projects'])
    if (this.settings.core.project === undefined) this.settings.save(undefined, { project: first })
    return name
  }

  /** The name, with a number if it is taken. */
  freeName(wanted: string): string {
    const taken = this.all().map(({ name }) => name)
    let name = wanted
    for (let number = 2; taken.includes(name); number++) name = `${wanted.slice(0, 55)}-${number}`
    return name
  }

  /** With no name, the default, of which there may be none. */
  get(name: string | null): Project | undefined {
    const all = this.all()
    if (name === null) return all[0]
    const project =
      all.find((each) => each.name === name) ??
      all.find((each) => each.name.toLowerCase() === name.toLowerCase())
    if (project) return project
    const names = all.map((each) => each.name)
    const hint = names.length ? ` Did you mean ${closest(name.slice(0, 100), names)}?` : ''
    throw new Refusal('not_found', `There is no project of that name.${hint} /project lists them.`)
  }
}
