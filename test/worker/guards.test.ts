import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { eventually, hears, newSite, nextSecond, on, pullOf } from './support.ts'
import { startWorker, WRITES } from './support.ts'

const gitlab = useForge('gitlab')

test('the check goes by policy, and its card outlives a crash', async () => {
  const site = await newSite(gitlab, { 'check.sh': '' })
  const rewrites = on('work', 'echo touch .git/ran >check.sh')
  const issue = await site.issue(rewrites)
  const gateway = await startWorker(gitlab, [site], { settings: { check: 'sh check.sh' } })
  const cards = async () => (await gateway.json('/api/cards')).cards
  const { chat, id } = await gateway.job(issue, { column: 'Needs you', task: 'work' })
  const [card] = await cards()
  expect(card).toMatchObject({ kind: 'permission', command: 'sh check.sh' })

  await gateway.crashAndRestart()
  await gateway.job(issue, { column: 'Needs you', task: 'work' })
  await eventually(async () => {
    const { decisions } = await gateway.json('/api/policy/decisions')
    expect(decisions.filter(({ subject }) => subject === card.command)).toHaveLength(2)
  })
  expect(await cards()).toMatchObject([{ id: card.id }])
  await gateway.chat(chat).answer(card, 'deny')
  await gateway.job(issue, { state: 'help', note: expect.stringContaining('was not run. Denied') })
  expect(await site.api.branches.head('postern/issue-1')).toBeUndefined()
  const inChat = gateway.chat(chat)

  await gateway.json(`/api/worker/jobs/${id}/retry`, {})
  await inChat.until(() => inChat.cards().length === 2)
  await inChat.answer(await inChat.openCard(), 'allow')
  const job = await gateway.job(issue, { state: 'review' })
  expect((await site.api.pulls.get(job.pull.number)).text).toContain('**passed**')
  expect(inChat.events.filter(({ text }) => text === 'Running sh check.sh')).toHaveLength(1)
})

test('a secret is not pushed, and a label with no history is answered', async () => {
  const site = await newSite(gitlab)
  const leaks = await site.issue(on('work', `echo ${gitlab.tokens.bot} >a.txt`))
  const harmless = await site.issue(on('work', 'echo https://git@example.com >a.txt'))
  const imported = await site.issue(WRITES)
  gitlab.server.repositories.get(site.path).threads.at(-1).events = []
  const gateway = await startWorker(gitlab, [site])
  await gateway.job(leaks, { state: 'help', note: expect.stringContaining('holds a secret') })
  expect(await site.api.branches.head('postern/issue-1')).toBeUndefined()
  await gateway.job(harmless, { state: 'review' })

  await hears(site, imported, /does not tell who labelled/)
  await gateway.job(imported, { state: 'held' })
  await site.owner.unlabel(imported, 'postern')
  await site.owner.label(imported, 'postern')
  await gateway.job(imported, { state: 'review' })
})

test('a bot that keeps breaking the check gets only so many fixes', async () => {
  const site = await newSite(gitlab)
  const issue = await site.issue(WRITES + on('checks', 'echo one >a.txt'))
  const settings = { check: 'grep one a.txt', tries: 1, trust: 'edits' }
  const gateway = await startWorker(gitlab, [site], { settings })
  const job = await gateway.job(issue, { state: 'review' })
  const branch = 'postern/issue-1'
  await site.writer.push(branch, { 'a.txt': 'two\n' })
  await eventually(async () => expect(await site.file(branch, 'a.txt')).toBe('one\n'))
  await site.writer.push(branch, { 'a.txt': 'two\n' })
  await hears(site, pullOf(job), /tries are used up/)
  expect(await gateway.prompts(job)).toHaveLength(2)
})

test('a check’s card that is answered while the worker is away costs no turn', async () => {
  const site = await newSite(gitlab)
  const issue = await site.issue(WRITES)
  const settings = { check: 'sh -n a.txt' }
  const gateway = await startWorker(gitlab, [site], { settings })
  const { chat } = await gateway.job(issue, { column: 'Needs you', task: 'work' })
  const card = await gateway.chat(chat).openCard()
  gateway.env.POSTERN_WORKER_REPOS = ''
  await gateway.crashAndRestart()
  await gateway.chat(chat).answer(card, 'allow')
  gateway.env.POSTERN_WORKER_REPOS = site.name
  await gateway.crashAndRestart()
  expect(await gateway.prompts(await gateway.job(issue, { state: 'review' }))).toHaveLength(1)
})

test(
  'on a branch that the agent wrote, the set-up command waits for a card',
  { timeout: 240_000 },
  async () => {
    const site = await newSite(gitlab, { 'setup.sh': 'touch .git/first' })
    const projects = { site: { source: site.address, setup: 'sh setup.sh' } }
    const issue = await site.issue(on('work', 'echo touch .git/second >setup.sh; echo Done'))
    const gateway = await startWorker(gitlab, [site], { projects })
    const job = await gateway.job(issue, { state: 'review' })
    expect(await gateway.chat(job.chat).file('.git/first')).toBe('')

    for (const [choice, found] of [
      ['deny', 'No'],
      ['allow', 'Yes'],
    ]) {
      const { chat: former } = await gateway.job(issue, { state: 'review' })
      await gateway.call(`DELETE /api/chats/${former}?force=true`)
      await site.owner.comment(
        pullOf(job),
        on('feedback', `test -e .git/second && echo Yes || echo No`),
      )
      const chat = gateway.chat((await gateway.job(issue, { column: 'Needs you' })).chat)
      const card = await chat.openCard()
      expect(card).toMatchObject({
        title: expect.stringContaining('set-up'),
        command: 'sh setup.sh',
      })
      expect(await chat.file('.git/second')).toBeUndefined()
      await chat.answer(card, choice)
      await hears(site, pullOf(job), RegExp(`^${found}$`, 'm'))
    }
  },
)

test('another’s edit of an allowed person’s comment does not reach the agent', async () => {
  const site = await newSite(gitlab)
  const { owner, writer } = site
  const issue = await site.issue('Unclear')
  const [typo, forged] = [
    await owner.comment(issue, 'A typo'),
    await owner.comment(issue, 'Thanks'),
  ]
  await nextSecond()
  await owner.editIssue(issue.number, { text: WRITES })
  await owner.editComment(typo, 'Own words')
  await writer.editComment(forged, on('feedback', 'echo Planted'))
  const gateway = await startWorker(gitlab, [site])
  const job = await gateway.job(issue, { state: 'review' })
  await hears(site, pullOf(job), /comment by owner has been edited/)
  expect(await gateway.prompts(job)).toEqual([expect.stringContaining('Own words')])
  expect((await gateway.prompts(job))[0]).not.toContain('Planted')

  await nextSecond()
  await owner.react(forged)
  await hears(site, pullOf(job), /Planted/)
  expect(await site.said(pullOf(job))).toHaveLength(2)
})

test('an issue is taken up again when an allowed person reopens it', async () => {
  const site = await newSite(gitlab)
  const issue = await site.issue(WRITES)
  const gateway = await startWorker(gitlab, [site])
  const { pull } = await gateway.job(issue, { state: 'review' })
  await site.owner.setState(issue.number, 'closed')
  await gateway.job(issue, { state: 'dropped' })
  await site.writer.setState(issue.number, 'open')
  await gateway.job(issue, { state: 'refused', note: expect.stringContaining('writer reopened') })
  for (const state of ['closed', 'open']) await site.owner.setState(issue.number, state)
  await gateway.job(issue, { state: 'review', pull })
})

test.each(['SIGTERM', 'SIGKILL'])(
  'the cards of the set-up command and the check outlive %s, and the job goes on',
  { timeout: 180_000 },
  async (signal) => {
    const site = await newSite(gitlab, { 'setup.sh': '' })
    const projects = { site: { source: site.address, setup: 'sh setup.sh' } }
    // With a pull request open, its chat begins on that branch.
    await site.owner.push('postern/issue-1', { 'setup.sh': 'echo ran >>.git/ran' })
    await site.api.pulls.create({ title: 'A', text: '', branch: 'postern/issue-1', base: 'main' })
    const issue = await site.issue(WRITES)
    const settings = { check: 'sh -n a.txt' }
    const gateway = await startWorker(gitlab, [site], { projects, settings })
    const { chat } = await gateway.job(issue, { column: 'Needs you' })

    for (const command of ['sh setup.sh', 'sh -n a.txt']) {
      const cards = async () => (await gateway.json('/api/cards')).cards
      await eventually(async () => expect(await cards()).toMatchObject([{ command }]))
      const [card] = await cards()
      await gateway.stop(signal)
      await gateway.start()
      await gateway.job(issue, { column: 'Needs you' })
      expect(await cards()).toMatchObject([{ id: card.id }])
      await gateway.chat(chat).answer(card, 'allow')
    }
    const job = await gateway.job(issue, { state: 'review' })
    expect(await gateway.chat(chat).file('.git/ran')).toBe('ran\n')
    expect(await gateway.prompts(job)).toHaveLength(1)
  },
)

test('a confidential issue is not worked on in a public repository', async () => {
  const [site, closed] = [await newSite(gitlab), await newSite(gitlab)]
  const kept = gitlab.server.repositories.get(site.path)
  kept.visibility = 'public'
  const secret = await site.issue(WRITES, { confidential: true })
  const later = await site.issue(on('work', ': ask; echo one >a.txt'))
  const safe = await closed.issue(WRITES, { confidential: true })
  const gateway = await startWorker(gitlab, [site, closed])
  await gateway.job(safe, { state: 'review' }, closed)
  await gateway.job(secret, { state: 'refused' })
  await hears(site, secret, /confidential/)

  await gateway.job(later, { column: 'Needs you' })
  kept.find(later).confidential = true
  await gateway.job(later, { state: 'dropped', note: expect.stringContaining('confidential') })
  expect(await site.api.pulls.list()).toEqual([])
})
