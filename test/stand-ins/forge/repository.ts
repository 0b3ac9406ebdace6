// What a stand-in forge keeps of one repository. Its branches are a real bare git repository's.
import { mkdirSync } from 'node:fs'
import { git } from '../../support/git.ts'

let lastId = 1000
export const newId = () => ++lastId

export class Repository {
  id = newId()
  defaultBranch = 'main'
  /** Issues and pull requests. */
  threads = []
  labels = []
  milestones = []
  checks = []

  /** `members` gives each login `read`, `write` or `admin`. */
  constructor({ path, folder, members, sharedNumbers, foldsCase, reactionsTouch }) {
    Object.assign(this, { path, folder, members, sharedNumbers, foldsCase, reactionsTouch })
    mkdirSync(folder, { recursive: true })
    this.git('init', '--bare', '-b', this.defaultBranch)
    this.git('config', 'http.receivepack', 'true')
  }

  git(...args) {
    return git(this.folder, ...args).trim()
  }

  /** Nothing if git says no. */
  tryGit(...args) {
    try {
      return this.git(...args)
    } catch {
      return undefined
    }
  }

  tip(branch) {
    return this.tryGit('rev-parse', '--verify', `refs/heads/${branch}`)
  }

  hasCommit(commit) {
    return this.tryGit('cat-file', '-t', commit) === 'commit'
  }

  mayWrite(login) {
    return ['write', 'admin'].includes(this.members[login])
  }

  all(kind) {
    return this.threads.filter((thread) => !thread.deleted && (!kind || thread.kind === kind))
  }

  find({ kind, number }) {
    return this.all(kind).find((thread) => thread.number === Number(number))
  }

  open(kind, author, { title, text, labels = [], ...more }) {
    const counted = this.threads.filter((each) => this.sharedNumbers || each.kind === kind)
    const at = Date.now()
    const thread = { id: newId(), kind, number: counted.length + 1, author, title, text, ...more }
    Object.assign(thread, { state: 'open', createdAt: at, updatedAt: at })
    Object.assign(thread, { labels: [], events: [], comments: [] })
    this.threads.push(thread)
    for (const label of labels) this.label(thread, author, label)
    return thread
  }

  note(thread, by, type, more) {
    thread.updatedAt = Date.now()
    thread.events.push({ id: newId(), type, by, at: thread.updatedAt, ...more })
  }

  edit(thread, by, { title = thread.title, text = thread.text }) {
    if (title !== thread.title) this.note(thread, by, 'renamed', { from: thread.title })
    if (text !== thread.text) this.note(thread, by, 'edited', { from: thread.text, to: text })
    Object.assign(thread, { title, text })
  }

  setState(thread, by, state) {
    if (thread.state === 'merged' || thread.state === state) return
    thread.state = state
    this.note(thread, by, state === 'open' ? 'reopened' : 'closed')
  }

  editComment(comment, editor, text) {
    const at = Date.now()
    return Object.assign(comment, { text, editor, editedAt: at, updatedAt: at })
  }

  labelNamed(name) {
    const fold = (text) => (this.foldsCase ? text.toLowerCase() : text)
    return this.labels.find((each) => fold(each) === fold(name))
  }

  label(thread, by, name) {
    if (!this.labelNamed(name)) this.labels.push(name)
    const label = this.labelNamed(name)
    if (thread.labels.includes(label)) return
    thread.labels.push(label)
    this.note(thread, by, 'labeled', { label })
  }

  unlabel(thread, by, name) {
    const label = this.labelNamed(name)
    if (!thread.labels.includes(label)) return false
    thread.labels = thread.labels.filter((each) => each !== label)
    this.note(thread, by, 'unlabeled', { label })
    return true
  }

  comment(thread, author, text, more) {
    const at = (thread.updatedAt = Date.now())
    const comment = { id: newId(), kind: 'comment', author, text, reactions: [], ...more }
    thread.comments.push(Object.assign(comment, { createdAt: at, updatedAt: at }))
    return comment
  }

  findComment(id) {
    return this.all()
      .flatMap(({ comments }) => comments)
      .find((comment) => comment.id === Number(id))
  }

  headOf(pull) {
    if (pull.state === 'open') pull.head = this.tip(pull.branch) ?? pull.head
    return pull.head
  }

  /** The tree that a merge would give, or nothing if it has conflicts. */
  mergedTree(pull) {
    return this.tryGit('merge-tree', '--write-tree', this.tip(pull.base), this.headOf(pull))
  }

  merge(pull, squash) {
    const parents = [this.tip(pull.base), ...(squash ? [] : [this.headOf(pull)])]
    const args = parents.flatMap((parent) => ['-p', parent])
    const commit = this.git('commit-tree', ...args, '-m', pull.title, this.mergedTree(pull))
    this.git('update-ref', `refs/heads/${pull.base}`, commit)
    Object.assign(pull, { state: 'merged', mergeCommit: commit, squash, updatedAt: Date.now() })
  }

  deleteBranch(branch) {
    for (const pull of this.all('pull'))
      if (pull.branch === branch && this.headOf(pull) && pull.state === 'open')
        pull.state = 'closed'
    this.git('update-ref', '-d', `refs/heads/${branch}`)
  }
}
