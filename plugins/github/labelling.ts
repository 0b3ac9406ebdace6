import { ForgeError, type Labelling, type RawUser } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

// The REST API does not tell when a text was edited.
const LAST_EDIT = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { title body lastEditedAt } }
}`
const LIMITED_MS = 60_000

interface Event {
  event: string
  actor: RawUser | null
  label?: { name: string }
  created_at: string
}

interface Text {
  title: string
  body: string
  lastEditedAt: string | null
}

interface Answer {
  data?: { repository: { issue: Text | null } | null } | null
  errors?: { type?: string; message: string }[]
}

/** The events are read last, so that they hold any change to what was read before. */
export async function labellingOf(
  api: ReposApi,
  number: number,
  label: string,
): Promise<Labelling | undefined> {
  const issue = await api.issues.get(number)
  if (!kit.hasLabel(issue, label)) return undefined
  const { title, body: text, lastEditedAt } = await textOf(api, number)
  const events = await api.rest.all<Event>(`${api.at}/issues/${number}/events`)
  const last = events.findLast((each) => kit.isSameName(each.label?.name ?? '', label))
  if (last?.event !== 'labeled') return undefined
  const at = Date.parse(last.created_at)
  const isRenamed = events.slice(events.indexOf(last)).some(({ event }) => event === 'renamed')
  const edited = isRenamed || Date.parse(lastEditedAt ?? '') > at ? 'yes' : 'no'
  return { by: kit.loginOf(last.actor), at, edited, issue: { ...issue, title, text } }
}

async function textOf({ rest, path }: ReposApi, number: number): Promise<Text> {
  const [owner, name] = path.split('/')
  // It is beside `/api/v3` on a company's own server, and elsewhere at the root.
  const { data, errors } = await rest.search<Answer>('/../graphql', {
    query: LAST_EDIT,
    variables: { owner, name, number },
  })
  if (data?.repository?.issue) return data.repository.issue
  const { type = '', message = 'no reason given' } = errors?.[0] ?? {}
  const words = `GitHub did not give #${number} of ${path}: ${message}`
  if (type.startsWith('RATE_LIMIT')) throw new ForgeError('wait', words, Date.now() + LIMITED_MS)
  throw new ForgeError(type === 'NOT_FOUND' ? 'gone' : 'refused', words)
}
