import type { Labelling, RawIssue, RawUser, Repo } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const LABEL_COLOUR = '#8f8f8f'
/** The text of a label's event, if it was added and not removed. */
const ADDED = '1'

interface Label {
  id: number
  name: string
}

interface Event {
  type: string
  body: string
  user: RawUser | null
  label: Label | null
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
  const last = events.findLast((each) => kit.isSameName(each.label?.name ?? '', label))
  if (last?.body !== ADDED) return undefined
  const at = Date.parse(last.created_at)
  const isRenamed = events.slice(events.indexOf(last)).some(({ type }) => type === 'change_title')
  // An edit of the text leaves no event, and only moves the time that a comment moves too.
  const edited = isRenamed ? 'yes' : issue.updatedAt > at ? 'maybe' : 'no'
  return { by: kit.loginOf(last.user), at, edited, issue }
}
