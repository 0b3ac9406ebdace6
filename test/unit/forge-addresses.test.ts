import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isRepoPath, pathAt } from '../../gateway/forge/addresses.ts'
import github from '../../plugins/github/index.ts'
import { withoutQuickActions } from '../../plugins/gitlab/project.ts'

const SITE = 'https://forge.example'

test.each([
  [`${SITE}/acme/site.js`, 'acme/site.js'],
  [`${SITE}/acme/team/site.git/`, 'acme/team/site'],
  ['git@Forge.example:acme/site.git', 'acme/site'],
  ['ssh://git@forge.example:2222/acme/site.git', 'acme/site'],
  ['http://forge.example/acme/site.git', undefined],
  [`${SITE}.other.example/acme/site.git`, undefined],
  [`${SITE}@other.example/acme/site.git`, undefined],
  [`${SITE}\\@other.example/acme/site.git`, undefined],
  [`${SITE}:8443/acme/site.git`, undefined],
  ['/home/acme/site', undefined],
])('%s names %s', (address, path) => {
  expect(pathAt(SITE, address)).toBe(path)
})

test.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com/', 'https://acme.ghe.com'],
  ['https://api.example/api/v3', 'https://api.example'],
])('the repositories of %s are at %s', async (apiUrl, site) => {
  let forge
  await github.setup({ add: (_, item) => (forge = item) }, { apiUrl })
  expect(forge.git.addressOf('a/b')).toBe(`${site}/a/b.git`)
})

const strings = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces) })

test('a repository’s path stays itself in an address', async () => {
  const paths = strings('a', 'b', '/', '/', '.', '..', '%2e', '?', '#', '\\').filter(isRepoPath)
  const stays = (path) => new URL(`${SITE}/repos/${path}/x`).pathname === `/repos/${path}/x`
  await fc.assert(fc.property(paths, stays), { seed: 1 })
})

test('no line that goes to GitLab is a quick action', async () => {
  const texts = strings('/', 'merge', '/close', '\n', '\r', ' ', '`')
  const isText = (text) =>
    !/^\/(merge|close)( |$)/m.test(withoutQuickActions(text).replace(/\r/g, ''))
  await fc.assert(fc.property(texts, isText), { seed: 1, numRuns: 500 })
  expect(withoutQuickActions('/usr/bin/env')).toBe('/usr/bin/env')
})
