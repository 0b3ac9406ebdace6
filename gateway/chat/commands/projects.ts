import { requireOwner } from '../../access/people.ts'
import type { Agents } from '../../agent/agents.ts'
import { Refusal } from '../../errors.ts'
import { applyWork } from '../../project/apply.ts'
import type { Clones } from '../../project/clones.ts'
import { runProjectCommand } from '../../project/commands.ts'
import type { Furnisher } from '../../project/furnisher.ts'
import type { Operator } from '../../project/operator.ts'
import type { Projects } from '../../project/projects.ts'
import { isGitUrl } from '../../settings/core.ts'
import type { Receipts } from '../../undo/receipts.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'
import { requireReviewed, settled, type SettledParts } from './settled.ts'

export interface ProjectParts extends SettledParts {
  journal: Journal
  agents: Agents
  runners: Runners
  projects: Projects
  furnisher: Furnisher
  clones: Clones
  operator: Operator
  receipts: Receipts
}

/** /project, /apply and /check. */
export function projectCommands(parts: ProjectParts): Command[] {
  return [
    {
      name: 'project',
      usage: '[name] [direct]',
      summary: 'List the projects, or begin a chat on one',
      run: (call) => (call.args ? switchProject(parts, call) : listProjects(parts, call)),
    },
    {
      name: 'apply',
      usage: '[commit message]',
      summary: "Bring this chat's work into the project, as a branch or a patch",
      run: (call) => apply(parts, call),
    },
    {
      name: 'check',
      summary: "Run the project's check command in this chat's workspace",
      run: (call) => check(parts, call),
    },
  ]
}

function listProjects({ projects, chats, workspaces }: ProjectParts, call: Call): void {
  requireOwner(call.person, 'see or change the project')
  const all = projects.all()
  if (!all.length) return call.reply('There are no projects yet. Add one on the set-up page.')
  const chat = call.current ? chats.get(call.current) : undefined
  const current = chat?.workspace
    ? workspaces.facts(chat.workspace).origin?.name
    : (chat?.project ?? all[0]?.name)
  const lines = all.map((project, position) => {
    const here = project.name === current ? ' (current)' : ''
    return `${position + 1}. ${project.name}${here} – ${project.source}`
  })
  const how = 'Begin a chat on one with /project and its name or number.'
  call.reply(
    [...lines, '', `${how} Add “direct” to work in its very folder.`].join('\n'),
    all.map(({ name }) => ({ label: name, command: `/project ${name}` })),
  )
}

function switchProject({ projects, chats, agents }: ProjectParts, call: Call): void {
  requireOwner(call.person, 'see or change the project')
  const direct = /\sdirect$/i.test(call.args)
  const name = call.args.replace(/\s+direct$/i, '')
  const byNumber = /^\d+$/.test(name) && !projects.all().some((each) => each.name === name)
  const project = (byNumber && projects.all()[Number(name) - 1]) || projects.get(name)
  if (!project) return
  if (direct && isGitUrl(project.source)) {
    throw new Refusal(
      'invalid',
      `${project.name} is a git address, so it has no folder to work in.`,
    )
  }
  const chat = chats.create(agents.defaultName, call.place?.key)
  chats.setProject(chat, project.name, direct)
  const how = direct
    ? `It works directly in ${project.source}: what the agent changes, it changes there.`
    : 'It has a copy of its own.'
  call.goTo(chat, `This is a new chat on ${project.name}. ${how}`)
}

async function apply(parts: ProjectParts, call: Call): Promise<void> {
  requireOwner(call.person, 'change the project')
  const { chats, workspaces, clones, operator, journal } = parts
  const { chat, workspace } = settled(parts, call)
  const { origin } = workspaces.facts(workspace.id)
  if (!origin) throw new Refusal('conflict', 'This chat began with no project to apply it to.')
  if (origin.direct)
    return call.reply('This chat works directly in the project, so it is all there.')
  const message = call.args || (chats.get(chat).title ?? 'Work from a chat')
  const project = parts.furnisher.sourceOf(workspace, origin)
  const work = { operator, workspace, origin, project, message }
  const text = await parts.runners.of(chat).errand(async () => {
    await parts.receipts.catchUp(chat)
    requireReviewed(parts, chat)
    const applied = await clones.read(project, (folder) => applyWork({ ...work, folder }))
    // A set-up command that is still due would run this work, which is about to lose its mark.
    workspaces.distrustSetup(workspace.id)
    if (applied.whole && !workspaces.hasTerminal(workspace.id)) chats.setUnapplied(chat, false)
    return applied.text
  })
  journal.say(chat, 'info', text, call.person)
}

async function check(parts: ProjectParts, call: Call): Promise<void> {
  // It runs code that the agent can edit, with no card.
  requireOwner(call.person, 'run the checks')
  const { chat, workspace } = settled(parts, call)
  const command = parts.furnisher.projectOf(workspace)?.check
  if (!command) {
    throw new Refusal(
      'conflict',
      'This project has no check command. Give it one on the set-up page.',
    )
  }
  call.reply(`Running ${command}`)
  const { passed, report } = await parts.runners
    .of(chat)
    .errand((signal) => runProjectCommand(workspace, 'check', command, signal))
  parts.journal.say(chat, passed ? 'info' : 'error', report, call.person)
  // The notice has the output.
  const [outcome = ''] = report.split('\n')
  parts.receipts.noteCheck(chat, { state: passed ? 'passed' : 'failed', report: outcome })
}
