import { expect } from 'vitest'
import { hookFile, recipeFiles } from '../kiro/features.ts'
import { button, group, signIn, SIZES, test, violations } from '../support/browser.ts'
import { startKiroGateway } from '../support/kiro.ts'

const files = {
  ...recipeFiles({ notes: ['write a.txt {{task}}', 'say Done.'] }),
  '.kiro/hooks/a.json': hookFile([
    'lint',
    'PostFileSave',
    'npm run\u202e lint',
    { matcher: '\\.ts$' },
  ]),
  '.kiro/steering/api.md': '---\ninclusion: fileMatch\nfileMatchPattern: src/api/**\n---\n',
  '.kiro/agents/bad.json': '{\n  "name" 1\n}',
  '.kiro/specs/login/tasks.md': '- [x] 1. Form\n  - [-] 1.1 <b>Field</b>\n- [ ]* 2. Tests\n',
  'docs/slow': '',
}

test.for(SIZES)('the Kiro panel, on a %s', async ([, size], { visit }) => {
  const gateway = await startKiroGateway({ files })
  const page = await signIn(await visit(gateway, size), gateway)
  const chat = await gateway.newChat()
  const tab = (label) => page.getByRole('link', { name: label, exact: true }).click()
  const look = async () => expect(await violations(page)).toEqual([])
  await page.goto(`/chats/${chat.id}?panel=kiro`)
  await page.getByRole('switch', { name: 'lint', checked: true }).click()
  await page.getByRole('switch', { name: 'lint', checked: false }).waitFor()
  await page.getByText('npm run⟨U+202E⟩ lint').waitFor()
  await button(page, 'Tasks: 1 of 3 done').click()
  await page.getByText('1.1 <b>Field</b>').waitFor()
  await page.getByText('colon expected at line 2, column 10.').waitFor()
  await look()

  await tab('Knowledge')
  await chat.answer(await chat.openCard('config'), 'allow')
  await button(page, 'Try again').click()
  await page.getByLabel('Folder', { exact: true }).fill('docs')
  await tab('Inventory')
  await page.getByRole('switch', { name: 'lint' }).waitFor()
  await tab('Knowledge')
  expect(await page.getByLabel('Folder', { exact: true }).inputValue()).toBe('docs')
  await button(page, 'Add').click()
  await page.getByText('Indexing 42%').waitFor()
  await look()
  await button(group(page, 'docs'), 'Cancel').click()
  await page.getByText('None in this chat yet.').waitFor()

  await tab('Workflows')
  await button(group(page, 'notes'), 'Launch…').click()
  await page.getByLabel('task').fill('a "b" c=d')
  await look()
  await button(page.getByRole('dialog'), 'Launch').click()
  const runs = page.getByRole('region', { name: 'Runs' })
  const card = await chat.openCard()
  await button(runs, 'Pause').click()
  await chat.until(() => chat.items('reply').some(({ text }) => /will pause/.test(text)))
  await chat.answer(card, 'allow')
  await button(runs, 'Steps').click()
  await runs.getByText('Paused').waitFor()
  await chat.turnEnd(1)
  await look()
  await button(runs, 'Resume').click()
  await runs.getByText('Finished').waitFor()
  expect(await chat.file('a.txt')).toBe('a "b" c=d\n')
})
