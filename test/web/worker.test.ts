import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  openPage,
  shows,
  signIn,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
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

async function openWorker(visit, settings) {
  const site = await newSite(github)
  const gateway = await startWorker(github, [site], { settings })
  const page = await signIn(await visit(gateway, { ...DESKTOP, serviceWorkers: 'block' }), gateway)
  await page.goto('/worker?view=settings')
  const stored = async () => (await gateway.board()).repos[0].settings
  return { site, gateway, page, stored }
}

test('a repository whose place is gone is paused, and an edit leaves it paused', async ({
  visit,
}) => {
  const { site, gateway, page, stored } = await openWorker(visit, { place: 'telegram:7' })
  await button(page, 'Pause').click()
  await button(page, 'Resume').click()
  await button(page, 'Pause').waitFor()

  await button(page, 'Edit').click()
  await gateway.call(`PATCH /api/worker/repo?name=${site.name}`, { paused: true })
  await page.getByLabel('Cards go to').selectOption('The owners')
  await page.getByLabel('Trust').selectOption('Edits')
  await button(page, 'Save').click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect(await stored()).toMatchObject({ paused: true, trust: 'edits' })
})

test('a form outlasts a press beside it, a poll, and being hidden during its request', async ({
  visit,
}) => {
  const { page, stored } = await openWorker(visit)
  let problem = 'The forge is away.'
  await page.route('**/api/worker', async (route) => {
    const board = await (await route.fetch()).json()
    await route.fulfill({ json: { ...board, repos: [{ ...board.repos[0], problem }] } })
  })
  await page.getByRole('link', { name: 'Board' }).click()
  await page.getByText(problem).waitFor()
  await button(page, 'Edit').click()
  const check = page.getByRole('dialog').getByLabel('Check')
  await check.fill('make test')
  await page.mouse.click(5, 5)
  problem = undefined
  await page.getByText('The forge is away.').waitFor({ state: 'detached' })
  await page.unrouteAll({ behavior: 'wait' })
  expect(await check.isVisible()).toBe(true)

  const saving = Promise.withResolvers()
  await page.route('**/api/worker/repo?*', saving.resolve, { times: 1 })
  await button(page, 'Save').click()
  const request = await saving.promise
  await button(page, 'Hide').click()
  await page.getByRole('dialog').waitFor({ state: 'hidden' })
  await request.abort()
  await page.getByRole('dialog').getByText('Postern cannot be reached.').waitFor()
  await button(page, 'Save').click()
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect(await stored()).toMatchObject({ check: 'make test' })
})
