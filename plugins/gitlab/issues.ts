import type { Issue, Labelling, Repo } from '../../gateway/api.ts'
import { notesOn } from './notes.ts'
import { kit, topicOf, type Project, type RawTopic, type User } from './project.ts'

/** GitLab's own notes of an edit. One that also ticks a box gets only the note of that. */
const EDIT = /^(<\w+>)*(changed (the description|title)|marked the (task|checklist item))/

interface RawIssue extends RawTopic {
  milestone: { id: number; title: string } | null
}

interface LabelEvent {
  id: number
  action: 'add' | 'remove'
  user: User | null
  label: { name: string } | null
  created_at: string
}

export function issuesOf(project: Project): Repo['issues'] {
  const { rest, at } = project
  const get = async (number: number): Promise<Issue> =>
    issueOf(await rest.get(`${at}/issues/${number}`))
  return {
    get,
    async list({ label, milestone, state = 'open' } = {}) {
      const labels = label && (await spelt(project, label))
      const query = { labels, state: state === 'open' ? 'opened' : state }
      const found = (await rest.all<RawIssue>(`${at}/issues`, query)).map(issueOf)
      return kit.byNumber(found.filter((issue) => !milestone || issue.milestone?.id === milestone))
    },
    labelling: async (number, label) => labellingOf(project, await get(number), label),
    async create({ labels: names = [], milestone, ...words }) {
      const labels = await Promise.all(names.map((name) => spelt(project, name)))
      const fields = { ...project.fields(words), labels: labels.join(), milestone_id: milestone }
      return issueOf(await rest.write('POST', `${at}/issues`, fields))
    },
    setState: (number, state) =>
      project.change(
        { kind: 'issue', number },
        { state_event: state === 'open' ? 'reopen' : 'close' },
      ),
  }
}

export function labelsOf(project: Project): Repo['labels'] {
  return {
    add: async (thread, name) => project.change(thread, { add_labels: await spelt(project, name) }),
    remove: async (thread, name) =>
      project.change(thread, { remove_labels: await spelt(project, name) }),
  }
}

/** A label as the project has it, since GitLab heeds case. */
async function spelt({ rest, at }: Project, name: string): Promise<string> {
  const found = await rest.all<{ name: string }>(`${at}/labels`, { search: name })
  const names = found.map((label) => label.name).filter((each) => kit.isSameName(each, name))
  return names.includes(name) ? name : (names[0] ?? name)
}

function issueOf(raw: RawIssue): Issue {
  const milestone = raw.milestone ? { id: raw.milestone.id, title: raw.milestone.title } : undefined
  const state = raw.state === 'closed' ? 'closed' : 'open'
  return { ...topicOf(raw), kind: 'issue', state, milestone }
}

async function labellingOf(
  project: Project,
  issue: Issue,
  label: string,
): Promise<Labelling | undefined> {
  if (!kit.hasLabel(issue, label)) return undefined
  const path = `${project.pathOf(issue)}/resource_label_events`
  const last = (await project.rest.all<LabelEvent>(path))
    .sort((one, other) => one.id - other.id)
    .findLast((each) => kit.isSameName(each.label?.name ?? '', label))
  if (last?.action !== 'add') return undefined
  const at = Date.parse(last.created_at)
  const isEdited = (await notesOn(project, issue)).some(
    (note) => note.system && EDIT.test(note.body) && Date.parse(note.updated_at) > at,
  )
  return { by: kit.loginOf(last.user), at, edited: isEdited ? 'yes' : 'no', issue }
}
