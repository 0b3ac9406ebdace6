import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { startTelegram } from '../support/telegram.ts'
import { hears, newSite, on, pullOf, startWorker, WRITES } from '../worker/support.ts'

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

test('the owners hear of a claim whose author the forge will not vouch for', async () => {
  const [site, telegram] = [await newSite(gitea), await startTelegram()]
  await gitea.server.call('owner', `PUT /repos/${site.path}/collaborators/bot`, {
    permission: 'write',
  })
  const gateway = await startWorker(gitea, [site], { env: telegram.env })
  await telegram.owner.ask('/help')
  const busy = await site.issue(on('work', 'sleep 100'))
  await gateway.job(busy, { column: 'Working' })
  const issue = await site.issue(WRITES)
  await gateway.job(issue, { column: 'Queued' })

  const { at } = await site.api.issues.labelling(issue.number, 'postern')
  await site.reader.comment(issue, `<!-- postern:claim:${at}:forged -->`)
  await site.owner.unlabel(busy, 'postern')
  await telegram.owner.sees('left to reader')
})
