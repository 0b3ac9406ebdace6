// Holds the manual to the code, in both directions.
import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT, startGateway } from '../support/gateway.ts'
import { allSettings } from '../support/settings.ts'

const read = (page) => readFileSync(join(ROOT, page), 'utf8')
const found = (text, pattern) =>
  new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(' ').trim()))
const pages = globSync('docs/**/*.md', { cwd: ROOT })

test('every setting is documented, with its variable and default', () => {
  const rows = /^\| `([\w.]+)`[ †]*\| `(\w+)` *\| (?:`(.*?)`)? *\|/gm
  const actual = allSettings.map(({ key, variable, byDefault = '' }) =>
    [key, variable, typeof byDefault === 'object' ? '' : byDefault].join(' ').trim(),
  )
  expect(found(read('docs/settings.md'), rows)).toEqual(new Set(actual))
})

test('every command is documented', async () => {
  const gateway = await startGateway()
  const { commands } = await gateway.json('/api/status')
  expect(found(read('docs/chats.md'), /^\| `\/(\w+)`/gm)).toEqual(
    new Set(commands.map(({ name }) => name)),
  )
  expect(found(read('docs/command-line.md'), /^\| `postern ([\w-]+)`/gm)).toEqual(
    found((await gateway.cli('--help')).stdout, /^ {2}([\w-]+)/gm),
  )
})

test("the README's table lists every page", () => {
  const [, table] = read('README.md').split('## Manual')
  expect(found(table, /\]\((.+?)\)/g)).toEqual(new Set(pages))
})

test('every link leads somewhere', () => {
  const broken = ['README.md', ...pages].flatMap((page) =>
    [...found(read(page), /\]\((?!https?:|#)([^)#]+)/g)].filter(
      (link) => !existsSync(join(ROOT, dirname(page), link)),
    ),
  )
  expect(broken).toEqual([])
})
