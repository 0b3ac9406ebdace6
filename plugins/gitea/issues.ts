import type { Happening, Labelling, RawIssue, RawUser, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'
import { possibleWriters } from './people.ts'

const LABEL_COLOUR = '#8f8f8f'
/** The text of a label's event, if it was added and not removed. */
const ADDED = '1'
/** An event and the issue's time are stored a moment apart, and in whole seconds. */
const SAME_MOMENT_MS = 1000
/** What is done with the issue in sight, unlike a mention of it elsewhere. */
const DEEDS = ['comment', 'label', 'milestone', 'assignees']

interface Label {
  id: number
  name: string
}

interface Event {
  type: string
  body: string
  user: RawUser | null
  label: Label | null
  old_title: string
  created_at: string
}

export function issuesOf(api: ReposApi): Repo['issues'] {
  const { rest, at } = api
  return {
    ...api.issues,
    async list({ label, milestone, state = 'open' } = {}) {
      // It would take a milestone's id for a name, so that filter is left to us.
      const found = await rest.all<RawIssue>(`${at}/issues`, {
        state,
        type: 'issues',
        labels: label,
      })
      return kit.issuesIn(found, { label, milestone })
    },
    labelling: (number, label) => labellingOf(api, number, label),
    async create({ labels: names = [], milestone, ...words }) {
      const labels: number[] = []
      for (const name of names) labels.push(await labelId(api, name))
      const fields = { ...api.fields(words), labels, milestone }
      return kit.issueOf(await rest.write('POST', `${at}/issues`, fields))
    },
  }
}

export function labelsOf(api: ReposApi): Repo['labels'] {
  const { rest, at } = api
  return {
    async add({ number }, name) {
      const labels = [await labelId(api, name)]
      await rest.write('POST', `${at}/issues/${number}/labels`, { labels })
    },
    async remove({ number }, name) {
      const path = `${at}/issues/${number}/labels`
      for (const label of await rest.get<Label[]>(path))
        if (kit.isSameName(label.name, name)) await rest.write('DELETE', `${path}/${label.id}`)
    },
  }
}

/** The repository's own, or its organisation's, or else a new one. */
async function labelId({ rest, at, path }: ReposApi, name: string): Promise<number> {
  for (const place of [at, `/orgs/${path.split('/')[0]}`]) {
    const reading = Array.fromAsync(rest.numbered<Label>(`${place}/labels`))
    const labels = await kit.unless(['gone', 'forbidden'], reading)
    const found = labels?.find((label) => kit.isSameName(label.name, name))
    if (found) return found.id
  }
  return (await rest.write<Label>('POST', `${at}/labels`, { name, color: LABEL_COLOUR })).id
}

async function labellingOf(
  api: ReposApi,
  number: number,
  label: string,
): Promise<Labelling | undefined> {
  const issue = await api.issues.get(number)
  if (!kit.hasLabel(issue, label)) return undefined
  const path = `${api.at}/issues/${number}/timeline`
  const events = await Array.fromAsync(api.rest.numbered<Event>(path))
  const handed = kit.handover(events.map((event) => happeningOf(event, label)))
  if (!handed) return undefined
  const { title = issue.title, ...how } = handed
  const labelling = { ...how, issue: { ...issue, title } }
  // An edit of the text leaves no event, and only moves the time that a comment moves too.
  const isLast = (at: number): boolean => issue.updatedAt - at <= SAME_MOMENT_MS
  if (isLast(how.at)) return { ...labelling, editors: [] }
  const deed = events.findLast(
    (each) => DEEDS.includes(each.type) && isLast(Date.parse(each.created_at)),
  )
  return {
    ...labelling,
    editors: [issue.author, ...(await possibleWriters(api))],
    lastDeed: deed && { by: kit.loginOf(deed.user), text: deed.body },
  }
}

function happeningOf(raw: Event, label: string): Happening {
  const isOurs = kit.isSameName(raw.label?.name ?? '', label)
  const change = raw.body === ADDED ? 'labelled' : 'unlabelled'
  return {
    kind: isOurs ? change : raw.type === 'reopen' ? 'reopened' : undefined,
    by: kit.loginOf(raw.user),
    at: Date.parse(raw.created_at),
    formerTitle: raw.old_title,
  }
}
