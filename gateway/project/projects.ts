import { basename } from 'node:path'
import { closest } from 'fastest-levenshtein'
import { Refusal } from '../errors.ts'
import { isGitUrl, type ProjectSettings } from '../settings/core.ts'
import type { Settings } from '../settings/settings.ts'

/** A folder or repository that workspaces start from. */
export interface Project extends ProjectSettings {
  name: string
}

/** A project's source, fit to show: an address may hold a token. */
export function shownSource({ source }: Pick<Project, 'source'>): string {
  return source.replace(/^(https?:\/\/)[^/]*@/i, '$1')
}

export function nameFor(source: string): string {
  const last = basename(isGitUrl(source) ? source.replaceAll(':', '/') : source, '.git')
  return last.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60) || 'project'
}

/** The projects that the settings name. */
export class Projects {
  constructor(private readonly settings: Settings) {}

  /** The default first. */
  all(): Project[] {
    const { project: chosen, projects } = this.settings.core
    const listed = Object.entries(projects).map(([name, project]) => ({ ...project, name }))
    if (chosen === undefined) return listed
    const first = listed.find(({ name, source }) => name === chosen || source === chosen)
    if (first) return [first, ...listed.filter((project) => project !== first)]
    const name = Object.hasOwn(projects, nameFor(chosen)) ? `${nameFor(chosen)}-2` : nameFor(chosen)
    return [{ name, source: chosen, copy: [] }, ...listed]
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
