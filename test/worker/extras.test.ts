import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { eventually, hears, newSite, on, pullOf, startWorker, WRITES } from './support.ts'

const gitlab = useForge('gitlab')

test('a quorum drafts and judges with each phase’s agent, and callbacks hear of it', async () => {
  const heard = []
  const server = createServer((request, response) => {
    void json(request).then((context) => {
      heard.push([request.url, context])
      response.writeHead(request.url === '/broken' ? 500 : 200).end()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const address = `http://127.0.0.1:${server.address().port}`
  const forward = `node -e "fetch('${address}/command', { method: 'POST', body: fs.readFileSync(0) })"`

  const site = await newSite(gitlab)
  const script = ['draft', 'judge'].map((kind) => on(kind, `echo ${kind} by $agent $model $effort`))
  const issue = await site.issue(script.join('') + WRITES, { labels: ['quorum'] })
  const settings = {
    phases: {
      rival: { agent: 'second' },
      judge: { agent: 'third', model: 'large', effort: 'high' },
    },
    callbacks: [
      { on: 'always', run: `${address}/broken` },
      { on: 'always', run: 'exit 3' },
      { on: 'failure', run: `${address}/failure` },
      { on: 'success', run: forward },
    ],
  }
  const gateway = await startWorker(gitlab, [site], { settings })
  const job = await gateway.job(issue, { state: 'review' })
  expect(job.usage.map(({ phase, agent, credits }) => [phase, agent, credits].join())).toEqual([
    'plan,first,1.5',
    'rival,second,1.5',
    'judge,third,1.5',
    'work,first,1.5',
  ])
  expect((await gateway.prompts(job))[0]).toContain('> judge by third large high')
  const { chats } = await gateway.json('/api/chats?archived=true')
  const [asked] = await gateway.prompts({ chat: chats.find(({ agent }) => agent === 'third').id })
  expect(asked).toMatch(/> draft by first small low[^]*> draft by second small low/)
  expect(heard.map(([path]) => path)).toEqual(['/broken', '/command'])
  expect(heard[1][1]).toMatchObject({ version: 1, result: 'success', task: 'work', pull: job.pull })
})

test('when a quota runs out it moves to a listed subscription, or waits', async () => {
  const folder = scratch({ 'quotas.json': '{"first": 96, "second": 100}' })
  const site = await newSite(gitlab)
  const answer = on('question', 'echo By $agent')
  const issue = await site.issue(answer, { labels: ['question'] })
  const gateway = await startWorker(gitlab, [site], {
    env: { POSTERN_SCRIPTED_QUOTAS: join(folder, 'quotas.json') },
    common: { subscriptions: ['second'], pollSeconds: 0.1 },
  })
  await gateway.job(issue, {
    note: expect.stringContaining('first and second is used up'),
    usage: [],
  })
  writeFiles(folder, { 'quotas.json': '{"first": 96}' })
  await gateway.job(issue, { state: 'asked', usage: [{ agent: 'second' }] })

  writeFiles(folder, { 'quotas.json': '{}' })
  const refuses =
    '[ $agent = second ] || { echo Monthly usage limit reached >&2; exit 1; }; echo Hi'
  const other = await site.issue(on('question', refuses), { labels: ['question'] })
  const { usage } = await gateway.job(other, { state: 'asked' })
  expect(usage.at(-1).agent).toBe('second')

  const full = await site.issue(on('work', 'echo Disk quota exceeded >&2; exit 1'))
  await gateway.job(full, { state: 'help', note: expect.stringContaining('Disk quota') })
})

test('a turn that uses the quota up is stopped, and goes on with the next subscription', async () => {
  const folder = scratch({ 'quotas.json': '{}' })
  const site = await newSite(gitlab)
  const issue = await site.issue(
    on('work', '[ $agent = second ] || { touch begun; exec sleep 100; }; echo Done'),
  )
  const gateway = await startWorker(gitlab, [site], {
    env: { POSTERN_SCRIPTED_QUOTAS: join(folder, 'quotas.json') },
    common: { subscriptions: ['second'] },
  })
  const { chat } = await gateway.job(issue, { chat: expect.any(String) })
  await eventually(async () => expect(await gateway.chat(chat).file('begun')).toBe(''))
  writeFiles(folder, { 'quotas.json': '{"first": 96}' })
  await gateway.job(issue, { state: 'review', usage: [{ agent: 'first' }, { agent: 'second' }] })
})

test('turns that cost credits and then fail for their quota are bounded', async () => {
  const site = await newSite(gitlab)
  const issue = await site.issue(on('work', 'echo Begun; echo Daily limit reached >&2; exit 1'))
  const gateway = await startWorker(gitlab, [site], { common: { pollSeconds: 0.03 } })
  await gateway.job(issue, { state: 'help', usage: [{ turns: 5, credits: 7.5 }] })
})

test(
  'a milestone’s issues land in order, and one that breaks it is reverted',
  { timeout: 120_000 },
  async () => {
    const site = await newSite(gitlab)
    const { owner, api } = site
    const milestone = await owner.addMilestone('Version 2')
    // It passes where the agent has worked, and fails in a fresh clone.
    const breaks =
      'if grep -q was.revert[e]d, $TMPDIR/heard.txt; then cp a.txt b.txt; else touch .git/ok bad; fi; echo Done'
    const issues = [
      await site.issue(WRITES, { milestone }),
      await site.issue(on('work', breaks), { milestone, title: 'Add b' }),
    ]
    const settings = { check: 'test -e .git/ok || test ! -e bad', trust: 'auto' }
    const gateway = await startWorker(gitlab, [site], { settings })
    await gateway.job(issues[1], { status: 'After issue 1' })
    await gateway.job(issues[0], { state: 'done' })
    const main = await owner.push('main', { 'c.txt': 'Meanwhile\n' })
    await gateway.job(issues[1], { state: 'done' })
    const job = await gateway.job(`milestone-${milestone}`, { state: 'review' })

    const [pull, ...others] = await api.pulls.list()
    expect(others).toEqual([])
    expect(pull).toMatchObject({ title: 'Version 2', base: 'main' })
    expect(pull.text).toMatch(/#1 Add a\n- #2 Add b[^]*\*\*passed/)
    const kept = gitlab.server.repositories.get(site.path)
    expect(kept.git('ls-tree', '--name-only', pull.branch)).toBe('README.md\na.txt\nb.txt\nc.txt')
    expect((await site.said(issues[1])).slice(1)).toEqual([
      expect.stringContaining('has been reverted'),
      expect.stringContaining('2 of 2'),
    ])
    expect(kept.tip('main')).toBe(main)
    await owner.comment(pullOf(job), on('feedback', 'echo Heard'))
    await hears(site, pullOf(job), /Heard/)
    expect((await gateway.prompts(job)).join()).not.toContain('Version 2')
    await owner.merge(pullOf(job).number)
    await gateway.job(job.name, { state: 'done' })
    expect(await api.milestones.list()).toEqual([])
    expect(kept.git('branch', '--format=%(refname:short)')).toBe('main')
  },
)

test('a scan runs only when it is turned on, and files nothing twice', async () => {
  const findings = JSON.stringify([{ title: 'No test of sign-in', text: 'See a.ts' }])
  const site = await newSite(gitlab, { 'agent.txt': on('scan', `echo '${findings}'`) })
  const gateway = await startWorker(gitlab, [site])
  await gateway.job(await site.issue('Hello', { labels: ['question'] }), { state: 'asked' })
  expect((await gateway.board()).jobs).toHaveLength(1)

  const save = (settings) => gateway.call(`PUT /api/worker/repo?name=${site.name}`, settings)
  expect(await save({ phases: { scan: { agent: 'nobody' } } })).toMatchObject({ status: 400 })
  expect(await save({ scans: ['tests'] })).toMatchObject({ status: 200 })
  await gateway.job('scan-tests', { state: 'done' })
  await site.writer.editIssue(2, { title: 'A bystander’s words' })
  await save({ scans: ['tests', 'docs'] })
  const job = await gateway.job('scan-docs', { state: 'done' })
  expect((await gateway.prompts(job))[0]).toContain('> No test of sign-in')
  await eventually(async () =>
    expect(await site.api.issues.list({ label: 'postern-scan' })).toHaveLength(1),
  )
})
