// Each forge with the same people in it, so that one test can run on all of them.
//
// A repository is private, and has an `owner`, a `writer` and a `reader`. Postern's token is that of
// `bot`, who may administer it. Each person has a `login` and these deeds, which are all async:
//   fileIssue({ title, text, labels, milestone }) → thread    editIssue(number, { title, text })
//   label(thread, name)    unlabel(thread, name)    deleteIssue(number)    addMilestone(title) → id
//   comment(thread, text) → id    editComment(id, text)    react(id, '+1')    setState(number, state)
//   review(number, { verdict, text, lines: [{ path, line, text }] })    merge(number)
//   setCheck(commit, { name, state, summary, log }), where only the stand-ins keep the log
//   push(branch, files, { from, force }) → commit
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { afterAll, beforeAll } from 'vitest'
import gitea from '../../plugins/gitea/index.ts'
import github from '../../plugins/github/index.ts'
import gitlab from '../../plugins/gitlab/index.ts'
import { userOf } from '../stand-ins/forge/user.ts'
import { GitHubServer } from '../stand-ins/github/server.ts'
import { GitLabServer } from '../stand-ins/gitlab/server.ts'
import { scratch, writeFiles } from './gateway.ts'
import { git } from './git.ts'
import { Gitea } from './gitea.ts'

const MEMBERS = { owner: 'admin', bot: 'admin', writer: 'write', reader: 'read' }
const KINDS = {
  github: [GitHubServer, github, 'GH_TOKEN', 'POSTERN_GITHUB_API_URL'],
  gitlab: [GitLabServer, gitlab, 'POSTERN_GITLAB_TOKEN', 'POSTERN_GITLAB_URL'],
  gitea: [Gitea, gitea, 'POSTERN_GITEA_TOKEN', 'POSTERN_GITEA_URL'],
}

/** One forge for all the tests of a file. Its `env` connects a gateway, and `server` is the forge. */
export function useForge(name) {
  const forge = new TestForge(name)
  beforeAll(() => forge.start())
  afterAll(() => forge.server?.stop())
  return forge
}

class TestForge {
  tokens = {}
  #made = 0

  constructor(name) {
    this.name = name
  }

  async start() {
    const [Server, , tokenVariable, urlVariable] = KINDS[this.name]
    this.server = new Server()
    this.url = (await this.server.start()).url
    for (const login of [...Object.keys(MEMBERS), 'stranger'])
      this.tokens[login] = await this.server.newToken(login)
    this.unconnected = { [urlVariable]: this.url }
    this.env = { ...this.unconnected, [tokenVariable]: this.tokens.bot }
  }

  /** A further token of the bot's, with the way to revoke it. */
  async spareToken() {
    const { server } = this
    const token = await server.newToken('bot')
    const revoke = () =>
      server instanceof Gitea ? server.revoke('bot', token) : server.tokens.delete(token)
    return { token, revoke, env: { ...this.env, [KINDS[this.name][2]]: token } }
  }

  /** The plugin's own `Forge`, in this process. It is also how a test reads what has happened. */
  client(token = this.tokens.bot) {
    let forge
    const mask = (text) => text.replaceAll(token, '[secret]')
    const host = { mask, report() {}, isFixed: () => false }
    const { url } = this
    // A plugin has one account at a time, so each client is a copy of the one that it makes.
    const settings = { token, url, apiUrl: url }
    KINDS[this.name][1].setup({ ...host, add: (_, item) => (forge = item) }, settings)
    return new forge.constructor(forge.kind, host, settings)
  }

  async newRepo(files = { 'README.md': 'Hello\n' }) {
    const path = `acme/site-${++this.#made}`
    const kept = await this.server.newRepository(path, MEMBERS)
    const person = (login) => ({
      login,
      ...(kept ? userOf(kept, login) : this.server.userOf(path, login)),
      push: (branch, changes, options) => this.#push(path, login, branch, changes, options),
    })
    await this.#push(path, 'owner', 'main', files, { from: null })
    return {
      path,
      address: `${this.url}/${path}.git`,
      owner: person('owner'),
      writer: person('writer'),
      reader: person('reader'),
      /** A new clone of it, with every branch under `origin/`. */
      clone: () => this.#clone(path, 'owner'),
      /** A file's text on a branch. */
      file: async (branch, name) =>
        git(await this.#clone(path, 'owner'), 'show', `origin/${branch}:${name}`),
    }
  }

  /** Not in a way that blocks, since a stand-in answers from this process. */
  #remote(folder, login, ...args) {
    const header = `http.extraHeader=Authorization: Basic ${btoa(`${login}:${this.tokens[login]}`)}`
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' }
    return promisify(execFile)('git', ['-c', header, ...args], { cwd: folder, env })
  }

  async #clone(path, login) {
    const folder = scratch()
    await this.#remote(folder, login, 'clone', `${this.url}/${path}.git`, '.')
    return folder
  }

  /** On top of the branch if there is one, and else of `from`. With `force`, always of `from`. */
  async #push(path, login, branch, files, { from = 'main', force = false } = {}) {
    const folder = await this.#clone(path, login)
    const exists = git(folder, 'for-each-ref', `refs/remotes/origin/${branch}`)
    const start = exists && !force ? branch : from
    if (start) git(folder, 'checkout', '--detach', `origin/${start}`)
    writeFiles(folder, files)
    git(folder, 'add', '-A')
    git(folder, 'commit', '-m', `Change ${Object.keys(files).join(', ')}`)
    await this.#remote(folder, login, 'push', '--force', 'origin', `HEAD:refs/heads/${branch}`)
    const commit = git(folder, 'rev-parse', 'HEAD').trim()
    await this.server.settle?.(login, path, branch, commit)
    return commit
  }
}
