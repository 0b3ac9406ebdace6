import { writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { scratch } from '../support/gateway.ts'
import { git } from '../support/git.ts'
import { startTelegram } from '../support/telegram.ts'
import { eventually, hears, newSite, newWorker, on, pullOf } from './support.ts'
import { startWorker, WRITES } from './support.ts'

const [github, gitlab] = [useForge('github'), useForge('gitlab')]
const SEED = Number(process.env.SEED ?? 9)

/** Calls back when the forge has done what a request asks, and before the answer has gone out. */
function afterEach({ server }, listener) {
  const { api, serveGit } = server
  server.api = (url, request, sent) => {
    const answer = api.call(server, url, request, sent)
    if (request.method !== 'GET') listener(request)
    return answer
  }
  server.serveGit = async (repo, url, request, response) => {
    const isPush = url.pathname.endsWith('git-receive-pack')
    const isBots = atob(request.headers.authorization?.slice(6) ?? '').includes(':bot-')
    await serveGit.call(server, repo, url, request, response)
    if (isPush && isBots) listener()
  }
  onTestFinished(() => void Object.assign(server, { api, serveGit }))
}

test(
  'killed at every write and at random, it does nothing twice',
  { timeout: 240_000 },
  async () => {
    const site = await newSite(gitlab)
    const parts = JSON.stringify([
      { title: 'One', text: '' },
      { title: 'Two', text: '' },
    ])
    const issue = await site.issue(WRITES + on('feedback', 'echo two >a.txt; echo Made it two'))
    const plan = await site.issue(on('planning', `echo '${parts}'`), { labels: ['planning'] })
    const gateway = newWorker(gitlab, [site], { settings: { check: 'cat a.txt', trust: 'edits' } })
    const kill = () => gateway.process.kill('SIGKILL')
    afterEach(gitlab, kill)
    const lives = fc.sample(fc.integer({ min: 250, max: 1500 }), {
      seed: SEED,
      numRuns: 20,
      unbiased: true,
    })
    let [kills, isOver] = [0, false]
    onTestFinished(() => void (isOver = true))
    const living = (async () => {
      while (!isOver) {
        await gateway.start()
        const timer = lives.length && setTimeout(kill, lives.pop())
        await gateway.exited
        clearTimeout(timer)
        kills++
      }
    })()

    const kept = gitlab.server.repositories.get(site.path)
    await hears(site, plan, /splits into/)
    await eventually(() => expect(kept.all('pull')).toHaveLength(1))
    const thread = pullOf({ pull: kept.all('pull')[0] })
    await site.owner.comment(thread, 'Make it two')
    await hears(site, thread, /Made it two/)
    await site.owner.merge(thread.number)
    await gateway.job(issue, { state: 'done' })
    isOver = true
    kill()
    await living

    expect(kills).toBeGreaterThan(10)
    expect(await site.said(issue)).toHaveLength(1)
    expect(await site.said(plan)).toHaveLength(2)
    expect(await site.said(thread)).toHaveLength(1)
    expect(kept.threads.map(({ title }) => title)).toEqual([
      'Add a',
      'Add a',
      'One',
      'Two',
      'Add a',
    ])
    expect(kept.git('branch', '--format=%(refname:short)')).toBe('main')
    expect(kept.git('log', '--format=%s', 'main^..main^2')).toBe('Act on feedback\nAdd a (#1)')
    expect(kept.git('show', 'main:a.txt')).toBe('two')
  },
)

test(
  'killed at every write, a milestone lands and reverts once',
  { timeout: 240_000 },
  async () => {
    const site = await newSite(gitlab)
    const milestone = await site.owner.addMilestone('Version 2')
    // It passes where the agent has worked, and fails in a fresh clone.
    const breaks =
      'if grep -q was.revert[e]d, $TMPDIR/heard.txt; then touch a; else touch .git/ok bad; fi; echo Done'
    const issue = await site.issue(on('work', breaks), { milestone })
    const settings = { check: 'test -e .git/ok || test ! -e bad', trust: 'auto' }
    const gateway = newWorker(gitlab, [site], { settings })
    const kill = () => gateway.process.kill('SIGKILL')
    // A PUT is safe to repeat, and would be repeated for good.
    const puts = new Set()
    afterEach(gitlab, ({ method, url } = {}) => {
      if (method !== 'PUT' || !puts.has(url)) kill()
      if (method === 'PUT') puts.add(url)
    })
    let isOver = false
    onTestFinished(() => void (isOver = true))
    const living = (async () => {
      while (!isOver) await gateway.start().then(() => gateway.exited)
    })()

    await hears(site, issue, /has taken/)
    await hears(site, issue, /has been reverted/)
    await hears(site, issue, /1 of 1/)
    await gateway.job(`milestone-${milestone}`, { state: 'review' })
    isOver = true
    kill()
    await living

    const kept = gitlab.server.repositories.get(site.path)
    const branch = `postern/milestone-${milestone}`
    expect(await site.said(issue)).toHaveLength(3)
    expect(kept.all('pull').map(({ title }) => title)).toEqual(['Add a', 'Add a', 'Version 2'])
    expect(kept.git('branch', '--format=%(refname:short)')).toBe(`main\n${branch}`)
    expect(kept.git('ls-tree', '--name-only', branch)).toBe('README.md\na')
  },
)

test('two workers with one token never take the same issue', async () => {
  const site = await newSite(github)
  const issue = await site.issue(WRITES)
  const { at } = await site.api.issues.labelling(issue.number, 'postern')
  await site.reader.comment(issue, `<!-- postern:claim:${at}:forged -->`)
  // No claim is stored until both have sent one, so both see the issue unclaimed.
  const { server } = github
  const [serve, both] = [server.serve, Promise.withResolvers()]
  let claims = 0
  server.serve = async (request, response) => {
    if (request.method === 'POST' && request.url.endsWith('/comments')) {
      if (++claims === 2) both.resolve()
      await both.promise
    }
    return serve.call(server, request, response)
  }
  const gateways = [await startWorker(github, [site]), await startWorker(github, [site])]
  await eventually(async () => {
    const boards = await Promise.all(gateways.map((gateway) => gateway.board()))
    expect(new Set(boards.map(({ jobs }) => jobs[0]?.state))).toEqual(
      new Set(['elsewhere', 'review']),
    )
  })
  expect(await site.said(issue)).toEqual([
    expect.stringContaining('has taken'),
    expect.stringContaining('Another worker was first'),
  ])
  expect(await site.api.pulls.list()).toHaveLength(1)
  const chats = await Promise.all(gateways.map((gateway) => gateway.json('/api/chats')))
  expect(chats.flatMap(({ chats }) => chats)).toHaveLength(1)
})

test('a quiet repository costs no quota, and a rate limit is waited out', async () => {
  const site = await newSite(github)
  const { server } = github
  const issue = await site.issue(WRITES)
  const gateway = await startWorker(github, [site])
  const thread = pullOf(await gateway.job(issue, { state: 'review' }))
  await site.writer.comment(thread, 'Not for the worker')
  const statuses = () => server.requests.slice(-40).map(({ status }) => status)
  await eventually(() => expect(new Set(statuses())).toEqual(new Set([304])))

  server.throttle(4)
  await site.owner.comment(thread, on('feedback', 'echo Heard'))
  await eventually(async () =>
    expect((await gateway.board()).repos[0].problem).toMatch(/rate limit/),
  )
  await gateway.job(issue, { usage: [{ phase: 'work' }, { phase: 'fix' }] })
  const at = server.requests.findLastIndex(({ status }) => status === 403)
  expect(server.requests[at + 1].at - server.requests[at].at).toBeGreaterThanOrEqual(4000)
})

test('a force-push, a deleted issue and a revoked token each end in a notice', async () => {
  const [site, telegram] = [await newSite(gitlab), await startTelegram()]
  const [{ owner }, token] = [telegram, await gitlab.spareToken()]
  const env = { ...telegram.env, ...token.env, POSTERN_REMIND_SECONDS: '0' }
  const gateway = await startWorker(gitlab, [site], { env })
  await owner.ask('/help')
  const issue = await site.issue(WRITES)
  await owner.sees('its pull request is ready')
  const forced = await site.writer.push('postern/issue-1', { 'b.txt': '' }, { force: true })
  await owner.sees('was force-pushed')
  await gateway.job(issue, { state: 'help' })
  await site.owner.unlabel(issue, 'needs-human')
  await gateway.job(issue, { state: 'review' })
  expect(await site.api.branches.head('postern/issue-1')).toBe(forced)

  const deleted = await site.issue(on('work', ': ask; touch a'))
  await owner.card()
  await site.owner.deleteIssue(deleted.number)
  await owner.sees('The issue was deleted')
  expect(git(await site.clone(), 'branch', '-r')).not.toContain('issue-2')

  await token.revoke()
  await owner.sees('does not take the token')
  await owner.ask('/help')
  await gateway.crashAndRestart()
  await eventually(async () => expect((await gateway.board()).repos[0].problem).toBeDefined())
  await owner.ask('/worker', 'does not take the token')
  expect(owner.texts.filter((text) => text.includes('cannot go on'))).toHaveLength(1)
})

test('it does not run where chats cannot be confined', async () => {
  const [site, folder] = [await newSite(gitlab), scratch()]
  writeFileSync(`${folder}/bwrap`, '#!/bin/sh\nexit 1', { mode: 0o755 })
  const gateway = await startWorker(gitlab, [site], {
    env: { PATH: `${folder}:${process.env.PATH}` },
  })
  await gateway.logged(/the worker is not offered/)
  expect((await gateway.board()).repos[0].problem).toContain('cannot be confined')
  expect(
    gitlab.server.requests.filter(({ path }) => path.includes(encodeURIComponent(site.path))),
  ).toEqual([])
})
