import { expect } from 'vitest'
import { button, DESKTOP, group, PHONE, signIn, test, violations } from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'
import { withMise } from './support.ts'

test.for([
  ['phone', PHONE],
  ['desktop', DESKTOP],
])(
  'on a %s an owner finds, cancels, installs, pins and removes a tool',
  async ([, size], { visit, skip }) => {
    const { mirror, env } = await withMise({ skip })
    const gateway = await startGateway({ env })
    const page = await signIn(await visit(gateway, size), gateway)
    await page.goto('/tools')
    const [adding, installed] = ['Add a tool', 'Installed'].map((name) =>
      page.getByRole('region', { name }),
    )
    const entry = (within, name) => within.getByRole('group', { name, exact: true })
    async function add(words) {
      await page.getByLabel('Runtime or CLI').fill(words)
      await button(adding, 'Search').click()
      await button(entry(adding, words), 'Install').click()
    }
    const node = entry(installed, 'node')

    await add('jq')
    await installed.getByText('api.github.com cannot be reached.').waitFor()
    await button(installed, 'What it printed').click()
    mirror.stalls = /node.*tar\.gz$/
    await add('node')
    await node.getByText('download node-v22.2.0').waitFor()
    expect(await violations(page)).toEqual([])
    await button(node, 'Cancel').click()
    await node.waitFor({ state: 'detached' })
    await button(installed, 'Dismiss').click()

    mirror.stalls = undefined
    await button(group(page, 'Python'), 'Turn on').click()
    await page.getByText('On · npm:pyright').waitFor()
    await add('node@22')
    await button(node, 'Pin').click()
    await page.locator('option[value="22.1.0"]').waitFor({ state: 'attached' })
    await page.getByLabel('Version', { exact: true }).fill('22.1.0')
    await button(page, 'Use it').click()
    await node.getByText('Pinned').waitFor()
    expect(await node.textContent()).toContain('node 22.1.0')
    await button(node, 'Remove').click()
    await button(page.getByRole('dialog'), 'Remove').click()
    await node.waitFor({ state: 'detached' })
  },
)
