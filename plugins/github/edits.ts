// Who has written what. The REST API tells nothing of edits, so this is asked by GraphQL.
import { ForgeError, type Edit, type Happening } from '../../gateway/api.ts'
import type { Labelling, RawUser } from '../../gateway/api.ts'
import { kit, type ReposApi } from './kit.ts'

const VERSIONS = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    title body lastEditedAt userContentEdits(first: 100) { nodes { editedAt deletedAt diff } }
  } }
}`
const LAST_EDITS = `query ($ids: [ID!]!) {
  nodes(ids: $ids) { ... on Comment { body lastEditedAt editor { login } } }
}`
const MOST_NODES = 100

interface Event {
  event: string
  actor: RawUser | null
  label?: { name: string }
  rename?: { from: string }
  created_at: string
}

interface Text {
  body: string
  lastEditedAt: string | null
}

interface Version {
  editedAt: string
  deletedAt: string | null
  /** Despite its name, the whole text. */
  diff: string | null
}

interface Versioned extends Text {
  title: string
  /** The newest first. Once there is an edit, the original is among them. */
  userContentEdits: { nodes: Version[] } | null
}

export interface Node {
  node_id: string
  body: string
  /** A review has none. */
  updated_at?: string
}

/** The events are read last, so that they hold any change to what was read before. */
export async function labellingOf(
  api: ReposApi,
  number: number,
  label: string,
): Promise<Labelling | undefined> {
  const issue = await api.issues.get(number)
  if (!kit.hasLabel(issue, label)) return undefined
  const now = await versionsOf(api, number)
  const events = await api.rest.all<Event>(`${api.at}/issues/${number}/events`)
  const handed = kit.handover(events.map((event) => happeningOf(event, label)))
  if (!handed) return undefined
  const { title = now.title, ...how } = handed
  const then = textAt(now, how.at)
  const editors = then === undefined ? [kit.NOBODY] : []
  return { ...how, editors, issue: { ...issue, title, text: then ?? now.body } }
}

/** The last edit of each of these comments. One request serves until any of them changes. */
export async function editsOf(
  { rest }: ReposApi,
  comments: Node[],
): Promise<(comment: Node) => Edit | undefined> {
  const edits = new Map<Node, Edit>()
  for (let from = 0; from < comments.length; from += MOST_NODES) {
    const some = comments.slice(from, from + MOST_NODES)
    const { nodes } = await rest.graphql<{ nodes: ((Text & { editor: RawUser | null }) | null)[] }>(
      LAST_EDITS,
      { ids: some.map(({ node_id: id }) => id) },
      JSON.stringify(some.map(({ body, updated_at: at }) => [body, at])),
    )
    for (const [position, comment] of some.entries()) {
      const node = nodes[position]
      if (node?.body !== comment.body) edits.set(comment, kit.OVERTAKEN)
      else if (node.lastEditedAt)
        edits.set(comment, { at: node.lastEditedAt, editors: [kit.loginOf(node.editor)] })
    }
  }
  return (comment) => edits.get(comment)
}

function happeningOf(raw: Event, label: string): Happening {
  const isOurs = kit.isSameName(raw.label?.name ?? '', label)
  const change = raw.event === 'labeled' ? 'labelled' : 'unlabelled'
  return {
    kind: isOurs ? change : raw.event === 'reopened' ? 'reopened' : undefined,
    by: kit.loginOf(raw.actor),
    at: Date.parse(raw.created_at),
    formerTitle: raw.rename?.from,
  }
}

/** Nothing if that version has been deleted from the history. */
function textAt(now: Versioned, at: number): string | undefined {
  if (!now.lastEditedAt || Date.parse(now.lastEditedAt) <= at) return now.body
  const [then] = (now.userContentEdits?.nodes ?? [])
    .filter(({ editedAt }) => Date.parse(editedAt) <= at)
    .sort((one, other) => Date.parse(other.editedAt) - Date.parse(one.editedAt))
  return then && !then.deletedAt ? (then.diff ?? '') : undefined
}

async function versionsOf({ rest, path }: ReposApi, number: number): Promise<Versioned> {
  const [owner, name] = path.split('/')
  type Data = { repository: { issue: Versioned | null } | null }
  const { repository } = await rest.graphql<Data>(VERSIONS, { owner, name, number })
  if (repository?.issue) return repository.issue
  throw new ForgeError('gone', `GitHub has no issue ${number} in ${path}.`)
}
