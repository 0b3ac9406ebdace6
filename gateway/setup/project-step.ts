import { isAbsolute } from 'node:path'
import { Refusal } from '../errors.ts'
import type { Furnisher } from '../project/furnisher.ts'
import { nameFor, projectOf, type Project, type Projects } from '../project/projects.ts'
import { isGitUrl, projectName } from '../settings/core.ts'
import { resolveSource, type Settings } from '../settings/settings.ts'
import type { Action, Field, Step } from './contract.ts'

type Values = Record<string, string | undefined>

/** Adds, changes and removes projects. */
export function projectStep(projects: Projects, furnisher: Furnisher, settings: Settings): Step {
  function change({ name, source }: Project, values: Values): void {
    const isListed = Object.hasOwn(settings.core.projects, name)
    settings.save(undefined, { ...(!isListed && { source }), ...commandsIn(values) }, [
      'projects',
      name,
    ])
  }

  async function add(values: Values): Promise<void> {
    const given = values.source ?? ''
    if (!isGitUrl(given) && !isAbsolute(given) && !given.startsWith('~/')) {
      throw new Refusal('invalid', 'Give a git address, or a folder by its whole path.')
    }
    const source = resolveSource(given)
    const name = values.name ?? nameFor(source)
    if (!projectName.safeParse(name).success) {
      throw new Refusal('invalid', 'A name can have letters, digits, dots, dashes and underscores.')
    }
    if (projects.all().some((each) => each.name === name)) {
      throw new Refusal('conflict', `There is a project called ${name} already. Give another name.`)
    }
    const project = { source, ...commandsIn(values) }
    await furnisher.verify(projectOf(name, project))
    projects.add(name, project)
  }

  function actionsOf(project: Project, position: number): Action[] {
    const { name } = project
    const { project: chosen, projects: listed } = settings.core
    const pinned = settings.isFromEnvironment(undefined, 'project')
    const removable = Object.hasOwn(listed, name) && !(position === 0 && chosen && pinned)
    const confirm = `Forget ${name}? Its folder and its chats are kept.`
    return [
      { id: `change:${name}`, label: 'Change', submit: 'Save', fields: commandFields(project) },
      ...(position && !pinned ? [{ id: `default:${name}`, label: 'Make the default' }] : []),
      ...(removable ? [{ id: `remove:${name}`, label: 'Remove', confirm }] : []),
    ]
  }

  return {
    name: 'projects',
    title: 'Projects',
    group: 'project',
    async view() {
      const all = projects.all()
      const problem = await furnisher.problem()
      const fields: Field[] = [
        { name: 'source', label: 'Folder or git address', placeholder: '/projects/site' },
        { name: 'name', label: 'Name', optional: true },
        ...commandFields(),
      ]
      return {
        state: problem ? 'problem' : all.length ? 'done' : 'todo',
        summary:
          problem ??
          (all[0]
            ? `New chats start from ${all[0].name}.`
            : 'Add a project. Until then, each chat starts in an empty repository.'),
        rows: all.map((project, position) => ({
          title: position ? project.name : `${project.name} (default)`,
          text: project.source,
          actions: actionsOf(project, position),
        })),
        actions: [
          { id: 'add', label: 'Add a project', submit: 'Add', fields, primary: !all.length },
        ],
      }
    },
    async act(action, values) {
      const [verb, name] = action.split(':')
      const project = name === undefined ? undefined : projects.get(name)
      if (!project) return add(values)
      if (verb === 'change') return change(project, values)
      if (verb === 'default') return settings.save(undefined, { project: project.name })
      const wasChosen = [project.name, project.source].includes(settings.core.project ?? '')
      if (wasChosen) settings.save(undefined, { project: undefined })
      settings.save(undefined, { [project.name]: undefined }, ['projects'])
    },
  }
}

function commandFields(project?: Project): Field[] {
  const fields = [
    { name: 'setup', label: 'Set-up command', placeholder: 'npm ci', value: project?.setup },
    { name: 'check', label: 'Check command', placeholder: 'npm test', value: project?.check },
    {
      name: 'copy',
      label: 'Ignored files to copy in',
      placeholder: '.env, config/local.json',
      value: project?.copy.join(', '),
    },
  ]
  return fields.map((field) => ({ ...field, optional: true }))
}

function commandsIn({
  setup,
  check,
  copy = '',
}: Values): Pick<Project, 'setup' | 'check' | 'copy'> {
  return { setup, check, copy: copy.split(',').flatMap((path) => path.trim() || []) }
}
