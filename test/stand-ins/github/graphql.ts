// The edits of issues and comments, which only GraphQL tells.
import { answerQuery } from '../forge/graphql.ts'
import * as shape from './shapes.ts'

const NOT_FOUND = [{ type: 'NOT_FOUND', message: 'Could not resolve to a node.' }]

function issueOf({ title, text, events, createdAt }) {
  const edits = events.filter(({ type }) => type === 'edited')
  const versions = edits.length ? [{ at: createdAt, to: edits[0].from }, ...edits] : []
  const nodes = versions.toReversed().map(({ at, to, deletedAt }) => ({
    editedAt: shape.time(at),
    deletedAt: deletedAt ? shape.time(deletedAt) : null,
    diff: deletedAt ? null : (to ?? null),
  }))
  const lastEditedAt = nodes[0]?.editedAt ?? null
  return { title, body: text ?? '', lastEditedAt, userContentEdits: { nodes } }
}

function commentOf({ text, editor, editedAt }) {
  const lastEditedAt = editor ? shape.time(editedAt) : null
  return { body: text, lastEditedAt, editor: editor ? shape.user(editor) : null }
}

export const graphRoutes = {
  'POST /graphql'({ server, login, body: { query, variables } }) {
    const { ids, owner, name, number } = variables
    if (ids?.length > 100)
      return {
        errors: [{ type: 'ARGUMENT_LIMIT', message: 'You may not provide more than 100 node ids' }],
      }
    if (ids) {
      const found = ids.map((id) => server.findComment(login, id.slice(2)))
      const nodes = found.map((comment) => (comment ? commentOf(comment) : null))
      return answerQuery(query, { nodes }, nodes.includes(null) ? NOT_FOUND : undefined)
    }
    const repo = server.repositories.get(`${owner}/${name}`)
    if (!repo?.members[login]) return answerQuery(query, { repository: null }, NOT_FOUND)
    const found = repo.find({ kind: 'issue', number })
    const repository = { issue: found ? issueOf(found) : null }
    return answerQuery(query, { repository }, found ? undefined : NOT_FOUND)
  },
}
