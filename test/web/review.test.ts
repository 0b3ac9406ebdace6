import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  group,
  inChat,
  shows,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'
import { PUPPET, sh } from '../support/puppet.ts'

function on(files) {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet', POSTERN_TRUST: 'edits' }
  return { env: { ...env, POSTERN_PROJECT: scratch(files) } }
}

test.for(SIZES)(
  'comments on lines outlast a reload, and go as one prompt (%s)',
  async ([, size], { visit }) => {
    const { gateway, page, id } = await inChat(
      visit,
      size,
      on({ 'a.js': 'let a = 1\nlet b = 2\nlet c = 3\n' }),
    )
    const chat = gateway.chat(id)
    await sh(chat, 'sed -i s/2/22/ a.js')
    await sh(chat, 'echo "<b>new</b>" >b.html')
    await page.goto(`/chats/${id}?panel=review`)
    const [a, b] = [group(page, 'a.js'), group(page, 'b.html')]
    await a.getByText('let b = 22').click()
    await page.keyboard.type('Why 22?')
    await button(a, 'Comment on removed line 2').press('Enter')
    await page.keyboard.type('This was right.')
    await b.getByText('<b>new</b>').click()
    await page.keyboard.type('Never mind')
    await button(b, 'Delete the comment').click()

    await button(page, 'Side by side').click()
    await page.reload()
    expect(await a.getByRole('textbox', { name: 'a.js, line 2' }).inputValue()).toBe('Why 22?')
    const [left, right] = await Promise.all(
      ['let b = 2', 'let b = 22'].map((text) => a.getByText(text, { exact: true }).boundingBox()),
    )
    expect([left.y, left.x < right.x]).toEqual([right.y, true])
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme })
      expect(await violations(page)).toEqual([])
    }

    await page.getByRole('combobox', { name: 'Changes of' }).selectOption('2')
    await a.waitFor({ state: 'detached' })
    await b.getByText('<b>new</b>').waitFor()
    await button(page, '2 comments').click()
    await page.getByRole('list', { name: 'Comments' }).getByText('a.js, removed line 2').waitFor()
    await button(page, 'Send to the agent').click()
    await shows(page, 'Please address these comments')
    await chat.turnEnd(3)
    const { text } = chat.items('prompt').at(-1)
    expect(text).toContain('a.js, line 2:\n> let b = 22\n\nWhy 22?')
    expect(text).toContain('a.js, removed line 2:\n> let b = 2\n\nThis was right.')
    expect(text).not.toContain('Never mind')
    await page.goto(`/chats/${id}?panel=review`)
    await a.getByText('let b = 22').waitFor()
    expect(await a.getByRole('textbox').count()).toBe(0)
    await a.getByRole('link', { name: 'Edit' }).click()
    await page.getByRole('textbox', { name: 'Text of a.js' }).waitFor()
  },
)

test('the panel follows the agent, and draws only what is near of a large change', async ({
  visit,
}) => {
  const { gateway, page, id } = await inChat(visit, DESKTOP, on({ a: '' }))
  await page.goto(`/chats/${id}?panel=review`)
  await page.getByText('No file has been changed.').waitFor()
  await sh(gateway.chat(id), 'seq 50000 >a; for n in $(seq 300); do seq $n 400 >b$n; done')
  await page.getByText('301 files changed. Press').waitFor()
  const a = page.getByRole('group', { name: 'a', exact: true })
  await a.getByRole('button', { expanded: false }).click()
  await button(a, 'Comment on line 1').waitFor()
  await a.evaluate((file) => file.scrollIntoView({ block: 'end' }))
  await button(a, 'Comment on line 50000').waitFor()
  expect(await page.locator('[data-sign]').count()).toBeLessThan(1000)
})

test('a name with a hidden character is spelt out, and still leads to its file', async ({
  visit,
}) => {
  const [name, shown] = ['9.41\u202fAM.txt', '9.41⟨U+202F⟩AM.txt']
  const { gateway, page, id } = await inChat(visit, DESKTOP, on({ [name]: 'old\n' }))
  const chat = gateway.chat(id)
  const opened = page.getByRole('textbox', { name: /^Text of/ }).getByText('newer')
  await sh(chat, 'echo newer | tee *.txt')
  await page.getByRole('link', { name: shown }).click()
  await opened.waitFor()

  await page.goto(`/chats/${id}?panel=review`)
  const file = page.getByRole('region', { name: 'Workbench' }).getByRole('group', { name: shown })
  await file.getByText('newer').click()
  await page.keyboard.type('Why?')
  await button(page, 'Send to the agent').click()
  await chat.turnEnd(2)
  expect(chat.items('prompt').at(-1).text).toContain(`${name}, line 1:`)
  await file.getByRole('link', { name: 'Edit' }).click()
  await opened.waitFor()
})
