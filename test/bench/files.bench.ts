import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { button, DESKTOP, inChat, test } from '../support/browser.ts'
import { needConfinement } from '../support/confinement.ts'
import { filesOf } from '../support/files.ts'
import { writeFiles } from '../support/gateway.ts'
import { measure, timed } from './measure.ts'

const FILES = 50_000

test('the Files panel under bubblewrap, 50,000 files', async ({ visit, skip }) => {
  needConfinement('bubblewrap', { skip })
  const { gateway, page, id } = await inChat(visit, DESKTOP, {
    env: { POSTERN_CONFINE: 'bubblewrap' },
  })
  const files = await filesOf(gateway, id)
  for (let index = 0; index < FILES; index++) {
    const text = `// file${index};\n${`let n = ${index}\n`.repeat(50)}`
    writeFiles(files.folder, { [`src/${index % 500}/${index}.ts`]: text })
  }
  async function firstResult(text) {
    const reader = (await gateway.fetch(files.url('matches', { text }))).body.getReader()
    await reader.read()
    await reader.cancel()
  }
  const [quick, search] = [
    { unit: 'ms', goal: '100' },
    { unit: 'ms', goal: '300' },
  ]
  await measure('Listing a folder of 100 files', quick, (run) =>
    timed(() => files.list(`src/${run}`)),
  )
  await measure('Reading a file', quick, (run) => timed(() => files.open(`src/${run}/${run}.ts`)))
  await measure('The first result, for a text in 111 files', search, (run) =>
    timed(() => firstResult(`file${100 + run}`)),
  )
  await measure('A whole search that finds nothing', { unit: 'ms' }, () =>
    timed(() => firstResult('absent')),
  )

  /** From a click to the frame that shows a text, by the page's own clock. */
  const shownAfter = (target, text) =>
    target.evaluate(async (element, wanted) => {
      const began = performance.now()
      const editor = () => document.querySelector('.text > div')?.shadowRoot.textContent
      element.click()
      do await new Promise(requestAnimationFrame)
      while (!`${document.querySelector('.side .list').textContent}${editor()}`.includes(wanted))
      return performance.now() - began
    }, text)
  await page.goto(`/chats/${id}?panel=files&path=src`)
  await measure('Opening a folder in Chromium', quick, (run) =>
    shownAfter(button(page, String(run)), `${49_500 + run}.ts`),
  )
  await page.goto(`/chats/${id}?panel=files&path=src/0`)
  await measure('Opening a file in Chromium', quick, (run) =>
    shownAfter(
      page.getByRole('link', { name: `${run * 500}.ts`, exact: true }),
      `file${run * 500};`,
    ),
  )

  await files.makeFolder('many')
  execFileSync('sh', ['-c', 'seq 100000 | xargs touch'], { cwd: join(files.folder, 'many') })
  await measure('Listing a folder of 100,000 entries', { unit: 'ms' }, () =>
    timed(() => files.list('many')),
  )
})
