// A real Gitea on loopback, and what a person does there. It is GITEA_BIN, or `gitea` on PATH.
import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { vi } from 'vitest'

const NOBODY = 65_534
const PASSWORD = randomUUID()
const ADMIN = 'keeper'
const STATES = { pending: 'pending', passed: 'success', failed: 'failure' }
const EVENTS = { approved: 'APPROVED', changes: 'REQUEST_CHANGES' }

const settings = (port) => `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

export class Gitea {
  folder = mkdtempSync(join(tmpdir(), 'postern-gitea-'))
  tokens = new Map()

  async start() {
    const [port, config] = [await freePort(), join(this.folder, 'app.ini')]
    const isRoot = process.getuid() === 0
    writeFileSync(config, settings(port))
    if (isRoot) for (const path of [this.folder, config]) chownSync(path, NOBODY, NOBODY)
    const USER = isRoot ? 'nobody' : userInfo().username
    const env = { PATH: process.env.PATH, HOME: this.folder, GITEA_WORK_DIR: this.folder, USER }
    const options = { cwd: this.folder, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) }
    const program = process.env.GITEA_BIN ?? 'gitea'
    const run = (line) => promisify(execFile)(program, ['-c', config, ...line.split(' ')], options)
    await run('migrate')
    await run(`admin user create --admin --username ${ADMIN} --password ${PASSWORD} --email a@b.c`)
    this.process = spawn(program, ['-c', config, 'web'], { ...options, stdio: 'ignore' })
    this.exited = once(this.process, 'exit')
    this.url = `http://127.0.0.1:${port}`
    await vi.waitFor(() => this.call(ADMIN, 'GET /version'), { timeout: 50_000, interval: 100 })
    return this
  }

  async stop() {
    this.process?.kill('SIGKILL')
    await this.exited
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }

  async call(login, route, body) {
    const [method, path] = route.split(' ')
    // Tokens are managed only with a password.
    const token = !path.includes('/tokens') && this.tokens.get(login)
    const authorization = token ? `token ${token}` : `Basic ${btoa(`${login}:${PASSWORD}`)}`
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { authorization, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    })
    const text = await response.text()
    if (!response.ok) throw new Error(`${route} gave ${response.status}: ${text}`)
    return text && JSON.parse(text)
  }

  /** With the rights that the manual asks for. */
  async newToken(login) {
    if (!this.tokens.has(login)) {
      const user = { username: login, email: `${login}@example.com`, password: PASSWORD }
      await this.call(ADMIN, 'POST /admin/users', { ...user, must_change_password: false })
      this.tokens.set(login, await this.#token(login, ['all']))
    }
    return this.#token(login, ['write:repository', 'write:issue', 'read:user', 'read:organization'])
  }

  async #token(login, scopes) {
    const name = randomUUID()
    return (await this.call(login, `POST /users/${login}/tokens`, { name, scopes })).sha1
  }

  async revoke(login, token) {
    const all = await this.call(login, `GET /users/${login}/tokens`)
    const { id } = all.find((each) => token.endsWith(each.token_last_eight))
    await this.call(login, `DELETE /users/${login}/tokens/${id}`)
  }

  /** The first member owns its organisation. */
  async newRepository(path, members) {
    const [[owner], ...others] = Object.entries(members)
    const [organisation, name] = path.split('/')
    this.organisation ??= this.call(owner, 'POST /orgs', { username: organisation })
    await this.organisation
    await this.call(owner, `POST /orgs/${organisation}/repos`, { name, private: true })
    for (const [login, permission] of others)
      await this.call(owner, `PUT /repos/${path}/collaborators/${login}`, { permission })
  }

  /** Gitea takes a push in after git has answered. */
  async settle(login, path, branch, commit) {
    const has = async () => {
      const found = await this.call(
        login,
        `GET /repos/${path}/branches/${encodeURIComponent(branch)}`,
      )
      if (found.commit.id !== commit) throw new Error(`${branch} has not moved`)
    }
    await vi.waitFor(has, { timeout: 30_000 })
  }

  /** test/support/forges.ts describes each deed. */
  userOf(path, login) {
    const call = (route, body) => this.call(login, route.replace(' ', ` /repos/${path}/`), body)
    const commentOf = (id) => `issues/comments/${/\d+$/.exec(id)[0]}`
    async function labelId(name) {
      const found = (await call('GET labels?limit=50')).find((label) => label.name === name)
      return (found ?? (await call('POST labels', { name, color: '#0000ff' }))).id
    }
    return {
      async fileIssue({ title, text: body, labels: names = [], milestone }) {
        const labels = await Array.fromAsync(names, labelId)
        const { number } = await call('POST issues', { title, body, labels, milestone })
        return { kind: 'issue', number }
      },
      editIssue: (number, { title, text: body }) => call(`PATCH issues/${number}`, { title, body }),
      setState: (number, state) => call(`PATCH issues/${number}`, { state }),
      deleteIssue: (number) => call(`DELETE issues/${number}`),
      label: async ({ number }, name) =>
        call(`POST issues/${number}/labels`, { labels: [await labelId(name)] }),
      unlabel: async ({ number }, name) =>
        call(`DELETE issues/${number}/labels/${await labelId(name)}`),
      comment: async ({ number }, body) =>
        String((await call(`POST issues/${number}/comments`, { body })).id),
      editComment: (id, body) => call(`PATCH ${commentOf(id)}`, { body }),
      react: (id, content = '+1') => call(`POST ${commentOf(id)}/reactions`, { content }),
      review: (number, { verdict, text: body, lines = [] }) =>
        call(`POST pulls/${number}/reviews`, {
          event: EVENTS[verdict] ?? 'COMMENT',
          body,
          comments: lines.map(({ path, line, text }) => ({ path, new_position: line, body: text })),
        }),
      // It is refused while Gitea tries the merge.
      merge: (number) =>
        vi.waitFor(() => call(`POST pulls/${number}/merge`, { Do: 'merge' }), { timeout: 30_000 }),
      setCheck: (commit, { name, state, summary }) =>
        call(`POST statuses/${commit}`, {
          context: name,
          state: STATES[state],
          description: summary,
        }),
      addMilestone: async (title) => (await call('POST milestones', { title })).id,
    }
  }
}
