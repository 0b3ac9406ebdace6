import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { startTelegram } from '../support/telegram.ts'
import { hears, newSite, nextSecond, on, pullOf, startWorker, WRITES } from '../worker/support.ts'

const gitea = useForge('gitea')

test(
  'from an issue to a merge, with a card answered in Telegram',
  { timeout: 180_000 },
  async () => {
    const [site, telegram] = [await newSite(gitea), await startTelegram()]
    const { owner: phone } = telegram
    const gateway = await startWorker(gitea, [site], {
      env: telegram.env,
      common: { pollSeconds: 0.5 },
    })
    await phone.ask('/help')
    const [{ key: place }] = (await gateway.board()).places
    await gateway.call(`PUT /api/worker/repo?name=${site.name}`, {
      place,
      check: 'cat a.txt',
    })

    const issue = await site.issue(on('work', ': ask; echo one >a.txt; echo Wrote it for @writer'))
    await phone.press(await phone.card(), 'Allow')
    const check = await phone.sees('project’s check')
    await phone.press(check, 'Allow')
    await phone.sees('its pull request is ready')
    const thread = pullOf(await gateway.job(issue, { state: 'review' }))
    expect((await site.api.pulls.get(thread.number)).text).toContain('**passed**')

    const wish = await site.writer.comment(
      thread,
      on('feedback', 'echo two >a.txt; echo Made it two'),
    )
    await site.owner.react(wish, '+1')
    await phone.press(await phone.card('Allow', check), 'Allow')
    await hears(site, thread, /Made it two/)
    expect(await site.file('main', 'README.md')).toBe('Hello\n')

    await site.owner.merge(thread.number)
    await gateway.job(issue, { state: 'done' })
    expect(await site.file('main', 'a.txt')).toBe('two\n')
    expect((await site.api.issues.get(issue.number)).state).toBe('closed')
    expect(await site.api.branches.head('postern/issue-1')).toBeUndefined()
    expect(await site.said(issue)).toHaveLength(1)
    expect(await site.said(thread)).toHaveLength(1)
  },
)

test('with a lesser token, a reader’s claim is ignored and a writer’s is reported', async () => {
  const [site, telegram] = [await newSite(gitea), await startTelegram()]
  await gitea.server.call('owner', `PUT /repos/${site.path}/collaborators/bot`, {
    permission: 'write',
  })
  const gateway = await startWorker(gitea, [site], {
    env: telegram.env,
    settings: { paused: true },
  })
  await telegram.owner.ask('/help')
  const issues = []
  for (const person of [site.reader, site.writer]) {
    const issue = await site.issue(WRITES)
    const { at } = await site.api.issues.labelling(issue.number, 'postern')
    await person.comment(issue, `<!-- postern:claim:${at}:other -->`)
    await site.owner.comment(issue, 'Go on')
    issues.push(issue)
  }
  await telegram.owner.ask(`/worker resume ${site.name}`)
  await gateway.job(issues[0], { state: 'review' })
  await telegram.owner.sees('left to writer')
})

test('a comment after the label turns nobody away, and another’s edit does', async () => {
  const [site, alone] = [await newSite(gitea), await newSite(gitea)]
  await gitea.server.call('owner', `DELETE /repos/${alone.path}/collaborators/writer`)
  const [commented, edited] = [await site.issue(WRITES), await site.issue('Harmless')]
  const discussed = await alone.issue(WRITES)
  const [typo, forged] = [
    await alone.owner.comment(discussed, 'A typo'),
    await site.owner.comment(commented, 'Thanks'),
  ]
  await nextSecond().then(nextSecond)
  await site.writer.editComment(forged, 'Planted')
  await site.owner.comment(commented, 'And soon')
  await site.writer.editIssue(edited.number, { text: WRITES })
  await site.writer.comment(edited, 'Nothing to see')
  await alone.owner.editComment(typo, 'Own words')
  await alone.reader.comment(discussed, 'Me too')

  const gateway = await startWorker(gitea, [site, alone])
  await gateway.job(edited, { state: 'held' })
  const job = await gateway.job(commented, { state: 'review' })
  await hears(site, pullOf(job), /has been edited/)
  const [prompt] = await gateway.prompts(job)
  expect(prompt).toContain('And soon')
  expect(prompt).not.toContain('Planted')
  const other = await gateway.job(discussed, { state: 'review' }, alone)
  expect((await gateway.prompts(other))[0]).toContain('Own words')

  await site.owner.setState(commented.number, 'closed')
  await gateway.job(commented, { state: 'dropped' })
  await site.owner.setState(commented.number, 'open')
  await gateway.job(commented, { state: 'review', pull: job.pull })
})
