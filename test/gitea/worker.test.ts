import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { startTelegram } from '../support/telegram.ts'
import { hears, newSite, on, pullOf, startWorker } from '../worker/support.ts'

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
    await gateway.call(`PUT /api/worker/repo?name=${site.name}`, { place, check: 'cat a.txt' })

    const issue = await site.issue(on('work', ': ask; echo one >a.txt; echo Wrote it for @writer'))
    await phone.press(await phone.card(), 'Allow')
    await phone.sees('its pull request is ready')
    const thread = pullOf(await gateway.job(issue, { state: 'review' }))
    expect((await site.api.pulls.get(thread.number)).text).toContain('**passed**')

    const wish = await site.writer.comment(
      thread,
      on('feedback', 'echo two >a.txt; echo Made it two'),
    )
    await site.owner.react(wish, '+1')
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
