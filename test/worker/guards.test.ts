import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { eventually, hears, newSite, on, pullOf, startWorker, WRITES } from './support.ts'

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
