import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { git } from '../support/git.ts'
import { eventually, hears, newSite, on, pullOf, startWorker, WRITES } from './support.ts'

const [github, gitlab] = [useForge('github'), useForge('gitlab')]

test('an issue becomes a pull request, which is mended until it is merged', async () => {
  const site = await newSite(github)
  const { owner, writer, api } = site
  const script = [
    on(
      'work',
      'echo bad >a.txt; git add .; git -c user.name=a -c user.email=a@b commit -qm "Fixes #9"; echo All tests pass, @writer. Fixes "#9"',
    ),
    on('checks', 'echo one >a.txt'),
    '<!-- Unseen words -->',
  ]
  const issue = await site.issue(script.join(''))
  await writer.comment(issue, 'A bystander’s words')
  const gateway = await startWorker(github, [site], {
    settings: { check: 'grep -v bad a.txt', trust: 'edits' },
  })
  const job = await gateway.job(issue, { state: 'review' })
  const [thread, branch] = [pullOf(job), 'postern/issue-1']
  const pull = await api.pulls.get(thread.number)
  expect(pull).toMatchObject({ title: 'Add a', branch, base: 'main' })
  expect(pull.text).toContain(`check on ${pull.head}, and it **passed**`)
  expect(pull.text).toMatch(/^Closes #1\.[^]*2 turns of first, .*, 3 credits/)
  expect(pull.text).not.toMatch(/@writer|Fixes #9/)
  expect(git(await site.clone(), 'log', '--format=%s', `main..origin/${branch}`)).toBe(
    'Add a (#1)\n',
  )

  const wish = await writer.comment(thread, on('feedback', 'echo two >a.txt; echo Made it two'))
  await writer.comment(thread, 'Another bystander’s words')
  await writer.push(branch, { 'b.txt': 'theirs\n' })
  await owner.react(wish, '+1')
  await hears(site, thread, /Made it two/)
  expect(await site.file(branch, 'b.txt')).toBe('theirs\n')

  const log = `teh is no word\n${on('checks', 'echo the >a.txt; echo Spelt it right')}`
  await owner.setCheck(await api.branches.head(branch), { name: 'spelling', state: 'failed', log })
  await hears(site, thread, /Spelt it right/)

  const script2 = on('conflicts', 'echo both >a.txt')
  await owner.push('main', { 'a.txt': 'other\n', 'agent.txt': script2 })
  await hears(site, thread, /conflicted with `main`/)
  expect(await site.file(branch, 'a.txt')).toBe('both\n')
  expect((await gateway.prompts(job)).join()).not.toMatch(/Unseen|ystander/)

  const main = await api.branches.head('main')
  expect(await site.file('main', 'a.txt')).toBe('other\n')
  await owner.merge(thread.number)
  await gateway.job(issue, { state: 'done' })
  expect(await api.branches.head(branch)).toBeUndefined()
  expect(await api.branches.head('main')).not.toBe(main)
  expect(await site.said(issue)).toHaveLength(1)
  expect(await site.said(thread)).toHaveLength(3)
})

test('only what allowed people wrote and labelled is taken, as it was then', async () => {
  const site = await newSite(gitlab)
  const { owner, writer } = site
  const theirs = await site.issue(WRITES, { by: writer })
  const labelledByOther = await owner.fileIssue({ title: 'A', text: WRITES })
  await writer.label(labelledByOther, 'postern')
  const writtenByOther = await writer.fileIssue({ title: 'B', text: WRITES })
  await owner.label(writtenByOther, 'postern')
  const edited = await site.issue('/drop')
  const gateway = await startWorker(gitlab, [site], { settings: { paused: true } })
  await writer.editIssue(edited.number, { text: on('question', 'echo Edited') })
  await owner.label(edited, 'question')
  const chat = await gateway.newChat()
  expect(await chat.command('/worker')).toContain(`${site.name}: paused`)
  await chat.command(`/worker resume ${site.name}`)

  for (const issue of [theirs, labelledByOther, writtenByOther])
    await gateway.job(issue, { state: 'refused' })
  await gateway.job(edited, { state: 'held' })
  expect(await site.said(theirs)).toEqual([])
  expect(await site.said(edited)).toEqual([expect.stringContaining('may have edited')])
  expect((await gateway.json('/api/chats')).chats).toHaveLength(1)

  await owner.unlabel(edited, 'postern')
  await owner.label(edited, 'postern')
  await hears(site, edited, /Edited/)
})

test('questions, plans and unclear issues are taken in order, and change no code', async () => {
  const site = await newSite(gitlab)
  const parts = JSON.stringify(['One', 'Two', 'two!'].map((title) => ({ title, text: '@all' })))
  const unclear = await site.issue(on('work', 'echo Which colour?'))
  const plan = await site.issue(
    on('planning', `printf 'Here:\\n\\140\\140\\140json\\n%s\\n\\140\\140\\140\\n' '${parts}'`),
    { labels: ['planning'] },
  )
  const question = await site.issue(on('question', 'touch x; cat README.md'), {
    labels: ['question'],
  })
  const gateway = await startWorker(gitlab, [site])
  await gateway.job(unclear, { state: 'asked' })
  const begun = []
  for (const issue of [question, plan, unclear])
    begun.push((await site.api.comments.list(issue))[0].createdAt)
  expect(begun).toEqual(begun.toSorted((one, other) => one - other))
  expect((await site.said(question))[1]).toContain('Hello')
  expect((await site.said(plan))[1]).toContain('- #4\n- #5\n')
  expect(await site.api.issues.list({ label: 'postern-plan' })).toMatchObject([
    { title: 'One', labels: ['postern-plan'], text: expect.not.stringContaining('@all') },
    { title: 'Two' },
  ])
  expect(git(await site.clone(), 'branch', '-r')).not.toContain('postern')

  await site.owner.comment(unclear, WRITES)
  await site.owner.label({ kind: 'issue', number: 4 }, 'postern')
  await gateway.job(unclear, { state: 'review' })
  await gateway.job({ number: 4 }, { state: 'asked' })
})

test('tries are bounded, and a person can take over and hand back', async () => {
  const site = await newSite(gitlab)
  const { owner, api } = site
  const issue = await site.issue(WRITES + on('checks', 'date +%N >a.txt'))
  const settings = { check: 'cat ok.txt', tries: 1, trust: 'edits' }
  const gateway = await startWorker(gitlab, [site], { settings })
  const job = await gateway.job(issue, { state: 'help' })
  const thread = pullOf(job)
  expect((await api.pulls.get(thread.number)).text).toContain('**failed**')
  expect((await api.issues.get(issue.number)).labels).toContain('needs-human')
  expect(await gateway.prompts(job)).toHaveLength(2)

  await gateway.chat(job.chat).ask(`Also this.\n${on('person', 'echo fine >ok.txt')}`)
  await owner.unlabel(issue, 'needs-human')
  await gateway.job(issue, { state: 'review' })
  expect(await site.file('postern/issue-1', 'ok.txt')).toBe('fine\n')

  const fail = async () =>
    owner.setCheck(await api.branches.head('postern/issue-1'), { name: 'ci', state: 'failed' })
  await fail()
  await eventually(async () => expect(await site.said(thread)).toHaveLength(2))
  await fail()
  await gateway.job(issue, { state: 'help', note: expect.stringContaining('tries are used up') })
  expect(await gateway.prompts(job)).toHaveLength(4)
})

test('a card holds up no other job, and /stop or needs-human hands over', async () => {
  const sites = [await newSite(gitlab), await newSite(gitlab)]
  const waits = on('work', ': ask; touch a')
  const [stopped, flagged] = [await sites[0].issue(waits), await sites[0].issue(waits)]
  const other = await sites[1].issue(WRITES)
  const gateway = await startWorker(gitlab, sites, { common: { atOnce: 1 } })
  await gateway.job(other, { state: 'review' }, sites[1])
  const { chat } = await gateway.job(stopped, { column: 'Needs you', task: 'work' })
  await gateway.job(flagged, { column: 'Needs you', task: 'work' })
  await gateway.chat(chat).send('/stop')
  const { id } = await gateway.job(stopped, { state: 'help' })

  await sites[0].owner.label(flagged, 'needs-human')
  await gateway.job(flagged, { state: 'help' })
  await eventually(async () => expect((await gateway.json('/api/cards')).cards).toEqual([]))

  await gateway.json(`/api/worker/jobs/${id}/retry`, {})
  const again = gateway.chat(chat)
  await again.until(() => again.cards().length === 2)
  await again.answer(await again.openCard(), 'allow')
  await gateway.job(stopped, { state: 'review' })
})
