import { expect } from 'vitest'
import { button, openPage, shows, signIn, SIZES, test, violations } from '../support/browser.ts'
import { useForge } from '../support/forges.ts'
import { newSite, on, startWorker, WRITES } from '../worker/support.ts'

const github = useForge('github')

test.for(SIZES)(
  'a repository is added, and its jobs are shown: %s',
  async ([, size], { visit }) => {
    const site = await newSite(github)
    await site.issue(WRITES, { title: 'Add <b>a sitemap</b>' })
    await site.issue(on('work', ': ask; touch b'), { title: 'Rename the settings page' })
    await site.issue(on('work', 'sleep 300'), { title: 'Move to the new API' })
    await site.issue(WRITES, { title: 'Speed up search' })
    await site.issue(WRITES, { title: 'Leave it to me', labels: ['needs-human'] })
    const gateway = await startWorker(github, [], { env: { POSTERN_WORKER_AUTHORS: '' } })
    const page = await signIn(await visit(gateway, size), gateway)
    await openPage(page, 'Worker')
    await page.getByText('No repository yet').waitFor()
    await button(page, 'Add a repository').click()
    await page.getByLabel('Repository', { exact: true }).fill(site.path)
    await page.getByLabel('Allowed people').fill('@Owner')
    await button(page, 'Save').click()
    await page.getByText('expected forge:path').waitFor()
    await page.getByLabel('Repository', { exact: true }).fill(site.name)
    await button(page, 'Agent, model and effort').click()
    await page.getByRole('textbox', { name: 'Model' }).fill('large')
    await button(page, 'Scans when idle (off)').click()
    await page.getByLabel('Tests').check()
    await button(page, 'Callbacks (0)').click()
    await button(page, 'Add a callback').click()
    await page.getByLabel('Address or command').fill('true')
    expect(await violations(page)).toEqual([])
    await button(page, 'Save').click()

    const column = (name) => page.getByRole('region', { name })
    await column('In review').getByText('Add <b>a sitemap</b>').waitFor()
    await column('Needs you').getByText('A card waits').waitFor()
    await column('Queued').getByText('Speed up search').waitFor()
    expect(await violations(page)).toEqual([])
    await button(page, 'Try again').click()
    await column('Queued').getByText('Leave it to me').waitFor()
    expect((await gateway.board()).repos[0].settings).toMatchObject({
      authors: ['owner'],
      phases: { work: { model: 'large' } },
      scans: ['tests'],
      callbacks: [{ on: 'always', run: 'true' }],
    })

    await page.getByRole('main').getByRole('link', { name: 'Settings' }).click()
    await button(page.getByRole('group', { name: 'Other subscriptions' }), 'Change').click()
    await page.getByLabel('Names').fill('second, third')
    await button(page, 'Save').click()
    await page
      .getByRole('group', { name: 'Other subscriptions' })
      .getByText('second, third')
      .waitFor()
    await button(page, 'Pause').click()
    await page.getByText('Paused').waitFor()
    expect(await violations(page)).toEqual([])
    await page.getByRole('link', { name: 'Board' }).click()
    await column('In review').getByRole('link', { name: 'Chat' }).click()
    await shows(page, 'Wrote a.txt')
  },
)
