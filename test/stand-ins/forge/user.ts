// What a person does on a stand-in's pages. test/support/forges.ts describes each deed.
import { newId } from './repository.ts'

export function userOf(repo, login) {
  const issue = (number) => repo.find({ kind: 'issue', number })
  const comment = (id) => repo.findComment(/\d+$/.exec(id)[0])
  const deeds = {
    fileIssue: (fields) => ({ kind: 'issue', number: repo.open('issue', login, fields).number }),
    editIssue: (number, words) => repo.edit(issue(number), login, words),
    setState: (number, state) => repo.setState(issue(number), login, state),
    deleteIssue: (number) => (issue(number).deleted = true),
    label: (thread, name) => repo.label(repo.find(thread), login, name),
    unlabel: (thread, name) => repo.unlabel(repo.find(thread), login, name),
    comment: (thread, text) => String(repo.comment(repo.find(thread), login, text).id),
    editComment: (id, text) => repo.editComment(comment(id), login, text),
    react(id, name = '+1') {
      comment(id).reactions.push({ name, by: login, at: Date.now() })
      if (repo.reactionsTouch) comment(id).updatedAt = Date.now()
    },
    review(number, { verdict, text = '', lines = [] }) {
      const pull = repo.find({ kind: 'pull', number })
      for (const { text, ...place } of lines)
        repo.comment(pull, login, text, { kind: 'line', place })
      repo.comment(pull, login, text, { kind: 'review', verdict })
    },
    merge: (number) => repo.merge(repo.find({ kind: 'pull', number })),
    setCheck: (commit, check) => repo.checks.push({ id: newId(), commit, ...check }),
    addMilestone(title) {
      const number = repo.milestones.length + 1
      repo.milestones.push({ id: newId(), number, title, state: 'open' })
      return repo.sharedNumbers ? number : repo.milestones.at(-1).id
    },
  }
  const later = ([name, deed]) => [name, (...args) => Promise.try(deed, ...args)]
  return Object.fromEntries(Object.entries(deeds).map(later))
}
