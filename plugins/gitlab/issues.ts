import type { Happening, Issue, Labelling, Repo } from '../../gateway/api.ts'
import { notesOn } from './notes.ts'
import { kit, topicOf, type Project, type RawTopic, type User } from './project.ts'

/** GitLab's own notes of an edit. One that also ticks a box gets only the note of that. */
const EDIT = /^(<\w+>)*(changed (the description|title)|marked the (task|checklist item))/

interface RawIssue extends RawTopic {
  milestone: { id: number; title: string } | null
  confidential: boolean
}

/** Of a label, or of the issue's state. */
interface Event {
  action?: 'add' | 'remove'
  label?: { name: string } | null
  state?: string
  user: User | null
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
  return { ...topicOf(raw), kind: 'issue', state, milestone, confidential: raw.confidential }
}

async function labellingOf(
  project: Project,
  issue: Issue,
  label: string,
): Promise<Labelling | undefined> {
  if (!kit.hasLabel(issue, label)) return undefined
  const events = (of: string): Promise<Event[]> =>
    project.rest.all(`${project.pathOf(issue)}/resource_${of}_events`)
  const handed = kit.handover(
    [...(await events('label')), ...(await events('state'))]
      .map((event) => happeningOf(event, label))
      .sort((one, other) => one.at - other.at),
  )
  if (!handed) return undefined
  // Only its paid plans give earlier versions.
  const editors = (await notesOn(project, issue))
    .filter(
      (note) => note.system && EDIT.test(note.body) && Date.parse(note.updated_at) > handed.at,
    )
    .map(({ author }) => kit.loginOf(author))
  return { ...handed, editors, issue }
}

function happeningOf(
  { action, label, state, user, created_at: at }: Event,
  ours: string,
): Happening {
  const when = { by: kit.loginOf(user), at: Date.parse(at) }
  if (state) return state === 'closed' ? when : { ...when, kind: 'reopened' }
  if (!kit.isSameName(label?.name ?? '', ours)) return when
  return { ...when, kind: action === 'add' ? 'labelled' : 'unlabelled' }
}
