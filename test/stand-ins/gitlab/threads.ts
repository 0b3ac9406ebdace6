// What issues and merge requests have in common, and milestones.
import { answerQuery } from '../forge/graphql.ts'
import { Answer, refuse } from '../forge/server.ts'
import * as shape from './shapes.ts'

const AT = shape.AT
const KINDS = { issues: 'issue', merge_requests: 'pull' }
const EDITS = { edited: 'changed the description', renamed: 'changed title from **a** to **b**' }
const VERDICTS = { approved: 'approved this merge request', changes: 'requested changes' }
const EMOJI = { '+1': 'thumbsup', '-1': 'thumbsdown' }

export function threadOf({ repo, part, number }) {
  return (KINDS[part] && repo.find({ kind: KINDS[part], number })) ?? refuse(404, '404 Not found')
}

/** Runs a text's quick actions, and returns what is left of it. */
export function act(repo, thread, text) {
  return text?.replaceAll('\r', '').replace(/^\/(close|merge)( .*)?$/gim, (_, name) => {
    if (name.toLowerCase() === 'close') thread.state = 'closed'
    else if (thread.kind === 'pull') repo.merge(thread)
    return ''
  })
}

function notesOf({ comments, events }) {
  const edits = events.filter(({ type }) => EDITS[type])
  return [
    ...comments.filter(({ text }) => text),
    ...comments.flatMap(({ id, author, createdAt, verdict }) =>
      verdict ? { id: id + 1e6, author, createdAt, text: VERDICTS[verdict], system: true } : [],
    ),
    ...edits.map(({ id, by, at, type }) => ({
      id,
      author: by,
      createdAt: at,
      text: EDITS[type],
      system: true,
    })),
  ].sort((one, other) => one.createdAt - other.createdAt)
}

const namesIn = (list) => list?.split(',').filter(Boolean) ?? []

function list(asked, kind) {
  const { state = 'all', labels, source_branch: branch } = asked.query
  if (!['all', 'opened', 'closed', 'merged'].includes(state))
    throw new Answer(400, { error: 'state does not have a valid value' })
  const found = asked.repo
    .all(kind)
    .filter((thread) => namesIn(labels).every((label) => thread.labels.includes(label)))
    .filter((thread) => !branch || thread.branch === branch)
    .map((thread) => shape.thread(asked, thread))
  return asked.page(found.filter((each) => state === 'all' || each.state === state).reverse())
}

export const threadRoutes = {
  [`GET ${AT}/milestones`]: ({ repo, query, page }) =>
    page(
      repo.milestones
        .map(shape.milestone)
        .filter(({ state }) => !query.state || state === query.state)
        .reverse(),
    ),
  [`PUT ${AT}/milestones/:id`]({ repo, id, body }) {
    const found = repo.milestones.find((each) => each.id === Number(id))
    if (found && body.state_event === 'close') found.state = 'closed'
    return found && shape.milestone(found)
  },
  [`GET ${AT}/labels`]: ({ repo, query: { search = '' }, page }) =>
    page(
      repo.labels
        .filter((name) => name.toLowerCase().includes(search.toLowerCase()))
        .map((name) => ({ name })),
    ),

  [`GET ${AT}/issues`]: (asked) => list(asked, 'issue'),
  [`GET ${AT}/merge_requests`]: (asked) => list(asked, 'pull'),
  [`POST ${AT}/issues`](asked) {
    const { repo, login, body } = asked
    shape.checkWords({ title: '', ...body })
    const fields = { title: body.title, labels: namesIn(body.labels), milestone: body.milestone_id }
    const made = repo.open('issue', login, fields)
    made.text = act(repo, made, body.description)
    return new Answer(201, shape.thread(asked, made))
  },
  [`GET ${AT}/:part/:number`](asked) {
    const thread = threadOf(asked)
    const shown = shape.thread(asked, thread)
    if (thread.kind === 'issue') return shown
    // Asking is what starts the trial merge.
    thread.tried = shape.trialOf(asked.repo, thread)
    return { ...shown, head_pipeline: thread.pipeline ?? null }
  },
  [`PUT ${AT}/:part/:number`](asked) {
    const [thread, { repo, login, body }] = [threadOf(asked), asked]
    if (thread.author !== login) shape.requireWrite(asked)
    if (!Object.keys(body).length) throw new Answer(400, { error: 'at least one parameter' })
    shape.checkWords(body)
    repo.edit(thread, login, { title: body.title, text: act(repo, thread, body.description) })
    for (const name of namesIn(body.add_labels)) repo.label(thread, login, name)
    for (const name of namesIn(body.remove_labels)) repo.unlabel(thread, login, name)
    const state = { close: 'closed', reopen: 'open' }[body.state_event]
    if (state) repo.setState(thread, login, state)
    return shape.thread(asked, thread)
  },
  [`GET ${AT}/:part/:number/resource_label_events`]: (asked) =>
    asked.page(
      threadOf(asked)
        .events.filter(({ label }) => label)
        .map(({ id, type, by, at, label }) => ({
          id,
          action: type === 'labeled' ? 'add' : 'remove',
          user: shape.user(by),
          label: { name: label },
          created_at: shape.time(at),
        })),
    ),
  [`GET ${AT}/:part/:number/resource_state_events`]: (asked) =>
    asked.page(
      threadOf(asked)
        .events.filter(({ type }) => type === 'closed' || type === 'reopened')
        .map(({ id, type, by, at }) => ({
          id,
          state: type,
          user: shape.user(by),
          created_at: shape.time(at),
        })),
    ),
  'POST /api/graphql'({ server, login, body: { query, variables } }) {
    const found = server.findComment(login, /^gid:\/\/gitlab\/Note\/(\d+)$/.exec(variables.id)[1])
    const editor = found?.editor ?? server.editorOfUnedited
    const note = found && {
      body: found.text,
      lastEditedAt: shape.time(found.editedAt ?? found.updatedAt).replace(/\.\d+/, ''),
      lastEditedBy: editor ? shape.user(editor) : null,
    }
    return answerQuery(query, { note: note ?? null })
  },

  [`GET ${AT}/:part/:number/notes`](asked) {
    const notes = notesOf(threadOf(asked)).map(shape.note)
    return asked.page(asked.query.sort === 'asc' ? notes : notes.reverse())
  },
  [`POST ${AT}/:part/:number/notes`](asked) {
    const [thread, { repo, login, body }] = [threadOf(asked), asked]
    if (!body.body) throw new Answer(400, { error: 'body is missing' })
    return new Answer(201, shape.note(repo.comment(thread, login, act(repo, thread, body.body))))
  },
  [`PUT ${AT}/:part/:number/notes/:id`](asked) {
    const thread = threadOf(asked)
    const found = thread.comments.find(({ id }) => id === Number(asked.id))
    const text = act(asked.repo, thread, asked.body.body)
    return found && shape.note(asked.repo.editComment(found, asked.login, text))
  },
  [`GET ${AT}/:part/:number/notes/:id/award_emoji`](asked) {
    const found = threadOf(asked).comments.find(({ id }) => id === Number(asked.id))
    const awards = found?.reactions.map(({ name, by, at }) => ({
      name: EMOJI[name] ?? name,
      user: shape.user(by),
      created_at: shape.time(at),
    }))
    return awards && asked.page(awards)
  },
}
