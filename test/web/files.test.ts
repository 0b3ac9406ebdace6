import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { findProgram } from '../../gateway/workspace/programs.ts'
import {
  button,
  conversation,
  DESKTOP,
  group,
  inChat,
  SCRIPTED,
  send,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
import { filesOf } from '../support/files.ts'
import { ROOT, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { need } from '../support/shared.ts'

const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 41>> stream
BT /F 24 Tf 20 100 Td (Hello paper) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`

const link = (within, name) => within.getByRole('link', { name, exact: true })

async function withFiles(visit, size, content, agent) {
  const env = { POSTERN_PROJECT: repository(content), POSTERN_TRUST: 'edits', ...agent }
  const { gateway, page, id } = await inChat(visit, size, { env })
  const { folder } = await filesOf(gateway, id)
  const editor = page.getByRole('textbox', { name: /^Text of/ })
  return {
    page,
    folder,
    editor,
    tree: page.getByRole('navigation', { name: 'Files', exact: true }),
    open: (path, hash = '') => page.goto(`/chats/${id}?panel=files&path=${path}${hash}`),
    onDisk: (path) => readFileSync(join(folder, path), 'latin1'),
    type: async (text) => {
      await editor.press('Control+End')
      await page.keyboard.type(text)
    },
  }
}

for (const [name, size] of SIZES) {
  test(`edit and save on a ${name}, with the edit kept meanwhile`, async ({ visit }) => {
    const before = '\xef\xbb\xbfconst a = 1\r\nlet b = "two"\n// end'
    const content = { 'src/a.ts': Buffer.from(before, 'latin1'), 'other.txt': 'other' }
    const { page, editor, tree, open, onDisk, type } = await withFiles(visit, size, content)
    await open('')
    await button(tree, 'src').click()
    await link(tree, 'a.ts').click()
    await type('!')
    await link(page, 'All files').click()
    await link(tree, 'other.txt').click()
    await editor.getByText('other').waitFor()
    await page.reload()
    await link(page, 'All files').click()
    await link(page.getByRole('navigation', { name: 'Unsaved' }), 'src/a.ts').click()
    await page.getByLabel('View', { exact: true }).selectOption('Diff: last save')
    await button(page, 'Revert').waitFor()
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme })
      expect(await violations(page)).toEqual([])
    }
    await button(page, 'Save').click()
    await button(page, 'Saved').waitFor()
    expect(onDisk('src/a.ts')).toBe(`${before}!`)

    await page.getByLabel('View', { exact: true }).selectOption('Diff: HEAD')
    await button(page, 'Revert').click()
    await editor.press('Control+s')
    await expect.poll(() => onDisk('src/a.ts')).toBe(before)
  })
}

test('the agent’s changes show, and are never saved over unasked', async ({ visit }) => {
  const { page, folder, editor, tree, open, onDisk, type } = await withFiles(visit, DESKTOP, {
    'a.txt': 'one',
  })
  await open('a.txt')
  await send(page, 'write new.txt Hello')
  await link(tree, 'new.txt').waitFor()
  await link(group(page, '1 file changed'), 'new.txt').click()
  await editor.getByText('Hello').waitFor()
  await link(tree, 'a.txt').click()
  writeFiles(folder, { 'a.txt': 'two' })
  await editor.getByText('two').waitFor()

  await type(' mine')
  writeFiles(folder, { 'a.txt': 'three' })
  await editor.press('Control+s')
  await button(page, 'Compare').click()
  await editor.getByText('three').waitFor()
  await page.reload()
  await button(page, 'Replace it with mine').waitFor()
  expect(onDisk('a.txt')).toBe('three')
  await button(page, 'Replace it with mine').click()
  await button(page, 'Saved').waitFor()
  expect(onDisk('a.txt')).toBe('two mine')

  await type('!')
  rmSync(join(folder, 'a.txt'))
  await page.getByText('has been deleted or moved').waitFor()
  await button(page, 'Save').click()
  await button(page, 'Saved').waitFor()
  expect(onDisk('a.txt')).toBe('two mine!')
})

test('an edit is written as it was read, whatever has become of the file', async ({ visit }) => {
  const { page, folder, editor, open, onDisk, type } = await withFiles(visit, DESKTOP, {
    stray: Buffer.from('caf\xc3\xa9\xff', 'latin1'),
    old: Buffer.from('caf\xe9\r\n', 'latin1'),
  })
  await open('stray')
  await editor.press('Control+End')
  await editor.press('Backspace')
  await button(page, 'Save').click()
  await editor.getByText('café').waitFor()
  await button(page, 'Saved').waitFor()
  expect(onDisk('stray')).toBe('caf\xc3\xa9')

  await open('old')
  await type('more')
  rmSync(join(folder, 'old'))
  await page.reload()
  await page.getByText('has been deleted or moved').waitFor()
  await button(page, 'Save').click()
  await button(page, 'Saved').waitFor()
  expect(onDisk('old')).toBe('caf\xe9\r\nmore')
})

test('two tabs share an edit, and a full browser says so', async ({ visit }) => {
  const { page, editor, open, type } = await withFiles(visit, DESKTOP, { 'a.txt': 'one' })
  await open('a.txt')
  const other = await page.context().newPage()
  await other.goto(page.url())
  await other.getByRole('textbox', { name: /^Text of/ }).fill('two')
  await editor.getByText('two').waitFor()
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), 'x'.repeat(size))
      } catch {
        // That much no longer fits.
      }
    }
  })
  await type(' and a good deal more')
  await page.getByText('no room to keep this edit').waitFor()
  await link(page, 'All files').click()
  await editor.waitFor({ state: 'detached' })
  await page.goBack()
  await editor.getByText('two and a good deal more').waitFor()
})

test('open folders are read again one at a time', async ({ visit }) => {
  const { page, folder, tree, open } = await withFiles(visit, DESKTOP, { 'a/b/c/d': '' })
  await open('a/b/c')
  await link(tree, 'd').waitFor()
  let [waiting, most] = [0, 0]
  await page.route(/\/folder\?/, async (route) => {
    most = Math.max(most, ++waiting)
    const response = await route.fetch()
    waiting--
    await route.fulfill({ response })
  })
  for (const name of ['e', 'f']) {
    writeFiles(folder, { [`a/b/c/${name}`]: '' })
    await link(tree, name).waitFor()
  }
  await page.unrouteAll({ behavior: 'wait' })
  expect(most).toBe(1)
})

test('create, rename, upload, download and delete', async ({ visit }) => {
  const { page, editor, tree, open, onDisk, type } = await withFiles(visit, DESKTOP, { a: 'kept' })
  await open('')
  await button(page, 'New or upload').click()
  await button(page, 'New file…').click()
  await page.getByPlaceholder('Name').fill('docs/b.txt')
  await button(page, 'Create').click()
  await type('unsaved')
  await button(page, 'Menu of docs').click()
  await button(page, 'Rename…').click()
  await page.getByPlaceholder('Path').fill('notes')
  await button(page, 'Rename').click()
  await page.getByRole('heading', { name: 'notes/ b.txt' }).waitFor()
  await editor.getByText('unsaved').waitFor()

  await button(page, 'New or upload').click()
  const chosen = ['a', 'up.bin'].map((name) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.of(0, 255),
  }))
  await page.getByRole('dialog').locator('[type=file]').setInputFiles(chosen)
  await page.getByText('a: Something of that name is there already.').waitFor()
  expect([onDisk('a'), onDisk('up.bin')]).toEqual(['kept', '\0\xff'])
  await link(tree, 'up.bin').click()
  await page.getByText('This file is not text.').waitFor()
  await button(page, 'File menu').click()
  const downloading = page.waitForEvent('download')
  await link(page.getByRole('dialog'), 'Download').click()
  const download = await downloading
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'latin1')]).toEqual([
    'up.bin',
    '\0\xff',
  ])

  await button(page, 'Menu of notes').click()
  await button(page, 'Delete…').click()
  await page.getByText('So do your unsaved edits.').waitFor()
  await button(page, 'Delete').click()
  await button(tree, 'notes').waitFor({ state: 'detached' })
})

test('paths in the chat, and search results, open at their line', async ({ visit, skip }) => {
  need(findProgram('rg'), 'ripgrep is not installed', { skip })
  const lines = Array.from({ length: 500 }, (_, at) => `line${at + 1};`).join('\n')
  const { page, editor } = await withFiles(visit, DESKTOP, { 'src/a.ts': lines }, SCRIPTED)
  const marked = () => editor.locator('.cm-activeLine').innerText()
  await send(page, 'See `src/a.ts:300`, `a.ts` and `console.log`, or [here](src/a.ts#L7)')
  await link(conversation(page), 'src/a.ts:300').click()
  await expect.poll(marked).toBe('line300;')
  await link(conversation(page), 'here').click()
  await expect.poll(marked).toBe('line7;')
  expect(await link(page, 'console.log').count()).toBe(0)
  await link(conversation(page), 'a.ts').click()
  await link(page.getByRole('navigation', { name: 'Files by name' }), 'src/a.ts').waitFor()

  await page.getByRole('searchbox', { name: 'Search the files' }).fill('line42')
  await link(page, '420 line420;').click()
  await expect.poll(marked).toBe('line420;')
  await link(page, '42 line42;').click()
  await expect.poll(marked).toBe('line42;')
  await editor.press('Control+f')
  await page.getByRole('textbox', { name: 'Replace' }).waitFor()
  await page.getByLabel('Exclude').fill('src')
  await page.getByText('0 lines found', { exact: true }).waitFor()
})

test('Markdown, pictures, PDF and HTML are previewed', async ({ visit }) => {
  const { page, open } = await withFiles(visit, DESKTOP, {
    'a.md': '# A title',
    'docs/a.md': '[Beside](b.md)',
    'docs/b.md': '[Above](../a.md)',
    'a.png': readFileSync(join(ROOT, 'web/static/icon-192.png')),
    'a.svg': readFileSync(join(ROOT, 'web/static/icon.svg')),
    'a.pdf': PDF,
    'bad.pdf': 'nothing',
    'a.html': '<body><script>document.write(`Origin: ${origin}`)</script>',
  })
  const preview = page.getByRole('region', { name: 'Preview' })
  await open('docs/a.md')
  await link(preview, 'Beside').click()
  await link(preview, 'Above').click()
  await preview.getByRole('heading', { name: 'A title' }).waitFor()
  await button(page, 'Full screen').click()
  expect((await preview.boundingBox()).width).toBe(DESKTOP.viewport.width)
  for (const name of ['a.png', 'a.svg']) {
    await open(name)
    await preview.getByRole('img').evaluate((picture) => picture.decode())
  }
  await open('a.pdf')
  expect(await preview.locator('canvas').textContent()).toBe('Hello paper')
  await link(page, 'bad.pdf').click()
  await preview.getByText('This PDF cannot be shown: Invalid PDF').waitFor()
  await open('a.html')
  await preview.frameLocator('iframe').getByText('Origin: null').waitFor()
  const address = await preview.locator('iframe').getAttribute('src')
  expect((await page.goto(address)).status()).toBe(403)
})
