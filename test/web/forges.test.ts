import { expect } from 'vitest'
import { FILES, QUICK } from '../forges/pulls.ts'
import { button, group, send, shows, signIn, SIZES, test, violations } from '../support/browser.ts'
import { useForge } from '../support/forges.ts'
import { startPuppetGateway } from '../support/puppet.ts'

const github = useForge('github')
const gitlab = useForge('gitlab')

test.for(SIZES)('from a sign-in to a merge, on a %s', async ([, size], { visit }) => {
  const { path, writer, file } = await github.newRepo(FILES)
  const gateway = await startPuppetGateway(
    { ...github.unconnected, ...gitlab.unconnected, ...QUICK },
    { github: { clientId: github.server.oauth.clientId } },
  )
  const page = await signIn(await visit(gateway, size), gateway)
  const panel = (name) => page.getByRole('region', { name })
  await page.goto('/forges')

  await button(panel('GitLab'), 'Connect with a token').click()
  await page.getByLabel('Token').fill('wrong-token')
  await button(page, 'Connect').click()
  await page.getByText('does not take the token').waitFor()
  await page.getByLabel('Token').fill(gitlab.tokens.writer)
  await button(page, 'Connect').click()
  await panel('GitLab').getByText('Connected as writer').waitFor()
  await button(page, 'Sign in').click()
  github.server.oauth.decide(await page.getByText(/WXYZ/).textContent(), 'bot')
  await group(page, path).waitFor()
  expect(await violations(page)).toEqual([])

  await group(page, path).getByRole('link', { name: 'Open' }).click()
  await button(page, 'Clone as a project').click()
  await button(page, 'Begin a chat on it').click()
  await send(page, 'sh("echo Hi > greeting.txt"); say("Done")')
  await button(page, 'Pull request').click()
  await shows(page, 'is open, into main: Add a greeting')
  await page.getByRole('link', { name: `${github.url}/${path}/pull/1` }).waitFor()

  await page.goBack()
  await writer.push('other', { 'other.txt': 'Other\n' })
  await button(page, 'New pull request').click()
  await page.getByLabel('From the branch').fill('other')
  await page.getByLabel('Title').fill('<b>Other</b>')
  await button(page, 'Open it').click()
  await group(page, '<b>Other</b>').waitFor()
  expect(await violations(page)).toEqual([])
  await button(group(page, '<b>Other</b>'), 'Close').click()
  await button(page, 'Close it').click()
  await button(group(page, 'Add a greeting'), 'Merge').click()
  await page.getByText('It has no checks.').waitFor()
  await button(page, 'Merge it').click()
  await page.getByText('None is open.').waitFor()
  expect(await file('main', 'greeting.txt')).toBe('Hi\n')
})
