// Holds the manual to the code, in both directions.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT, startGateway } from '../support/gateway.ts'
import { allSettings } from '../support/settings.ts'

const read = (page) => readFileSync(join(ROOT, page), 'utf8')
const found = (text, pattern) =>
  new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(' ').trim()))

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

test('every link leads somewhere', () => {
  const pages = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter(
    (name) => name.endsWith('.md'),
  )
  const broken = ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
    [...found(read(page), /\]\((?!https?:|#)([^)#]+)/g)].filter(
      (link) => !existsSync(join(ROOT, dirname(page), link)),
    ),
  )
  expect(broken).toEqual([])
})
