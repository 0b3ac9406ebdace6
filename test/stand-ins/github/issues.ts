// Issues, with their labels, milestones and comments. A pull request is an issue too.
import { Answer, refuse } from '../forge/server.ts'
import * as shape from './shapes.ts'

const AT = '/repos/:owner/:name'

export function threadOf({ repo, number }, kind) {
  const thread = repo.threads.find((each) => each.number === Number(number))
  if (thread?.deleted) refuse(410, 'This issue was deleted')
  return thread && (!kind || thread.kind === kind) ? thread : refuse(404, 'Not Found')
}

export function inState({ state = 'open' }) {
  return (thread) => state === 'all' || (thread.state === 'open') === (state === 'open')
}

export function change(asked, thread) {
  const { repo, login, body } = asked
  if (thread.author !== login) shape.requireWrite(asked)
  shape.checkWords('Issue', body)
  repo.edit(thread, login, { title: body.title, text: body.body })
  if (body.state) repo.setState(thread, login, body.state)
  return thread
}

export function commentsOf(asked, kind) {
  return threadOf(asked).comments.filter((comment) => comment.kind === kind)
}

export function reactionsOn(kind) {
  return ({ repo, id, page }) => {
    const comment = repo.findComment(id)
    if (comment?.kind !== kind) return undefined
    return page(
      comment.reactions.map(({ name, by, at }) => ({
        content: name,
        user: shape.user(by),
        created_at: shape.time(at),
      })),
    )
  }
}

export const issueRoutes = {
  [`GET ${AT}/issues`](asked) {
    const { repo, query, page } = asked
    const wanted = query.labels?.split(',').map((name) => repo.labelNamed(name)) ?? []
    const found = repo
      .all()
      .filter(inState(query))
      .filter(({ labels }) => wanted.every((label) => labels.includes(label)))
      .filter(({ milestone }) => !query.milestone || milestone === Number(query.milestone))
    return page(found.toReversed().map((thread) => shape.issue(asked, thread)))
  },
  [`POST ${AT}/issues`](asked) {
    const { repo, login, body } = asked
    shape.checkWords('Issue', { title: '', ...body })
    if (body.milestone && !repo.milestones.some(({ number }) => number === body.milestone))
      shape.invalid('Issue', { code: 'invalid', field: 'milestone' })
    // They are dropped without a word for one who may not push.
    const { labels, milestone } = repo.mayWrite(login) ? body : {}
    const made = repo.open('issue', login, {
      title: body.title,
      text: body.body,
      labels,
      milestone,
    })
    return new Answer(201, shape.issue(asked, made))
  },
  [`GET ${AT}/issues/:number`](asked) {
    const { movedTo: location } = threadOf(asked)
    return location ? new Answer(301, {}, { location }) : shape.issue(asked, threadOf(asked))
  },
  [`PATCH ${AT}/issues/:number`]: (asked) => shape.issue(asked, change(asked, threadOf(asked))),
  [`GET ${AT}/issues/:number/events`]: (asked) =>
    asked.page(
      threadOf(asked)
        .events.filter(({ type }) => type !== 'edited')
        .map(({ id, type, by, at, label, from }) => ({
          id,
          event: type,
          actor: shape.user(by),
          created_at: shape.time(at),
          label: label && { name: label },
          rename: from && { from },
        })),
    ),
  [`POST ${AT}/issues/:number/labels`](asked) {
    shape.requireWrite(asked)
    for (const name of asked.body.labels) asked.repo.label(threadOf(asked), asked.login, name)
    return shape.issue(asked, threadOf(asked)).labels
  },
  [`DELETE ${AT}/issues/:number/labels/:label`](asked) {
    shape.requireWrite(asked)
    if (!asked.repo.unlabel(threadOf(asked), asked.login, asked.label))
      refuse(404, 'Label does not exist')
    return shape.issue(asked, threadOf(asked)).labels
  },

  [`GET ${AT}/issues/:number/comments`]: (asked) =>
    asked.page(commentsOf(asked, 'comment').map(shape.comment)),
  [`POST ${AT}/issues/:number/comments`](asked) {
    shape.checkWords('IssueComment', asked.body)
    if (!asked.body.body) refuse(422, 'Body cannot be blank')
    const made = asked.repo.comment(threadOf(asked), asked.login, asked.body.body)
    return new Answer(201, shape.comment(made))
  },
  [`PATCH ${AT}/issues/comments/:id`]({ repo, id, login, body }) {
    shape.checkWords('IssueComment', body)
    const found = repo.findComment(id)
    return found && shape.comment(repo.editComment(found, login, body.body))
  },
  [`GET ${AT}/issues/comments/:id/reactions`]: reactionsOn('comment'),

  [`GET ${AT}/milestones`]: ({ repo, query, page }) =>
    page(repo.milestones.filter(inState(query)).map(shape.milestone)),
  [`PATCH ${AT}/milestones/:number`]({ repo, number, body }) {
    const found = repo.milestones.find((each) => each.number === Number(number))
    return found && shape.milestone(Object.assign(found, body))
  },
}
