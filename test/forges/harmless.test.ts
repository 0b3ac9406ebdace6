import { expect, test } from 'vitest'
import { wordsIn } from '../../plugins/pulls/draft.ts'

/** The mark that keeps a word from acting is shown as a dot. */
const shown = (text) => text.replaceAll('\u2060', '·')

test.each([
  ['@ann and a/@acme/team', '@·ann and a/@·acme/team'],
  ['Fixes #1, and **closes:** acme/site#2', 'F·ixes #1, and **c·loses:** acme/site#2'],
  ['Run `npm i @acme/words`.', 'Run `npm i @acme/words`.'],
])('a drafted %j calls nobody and closes nothing', (text, sent) => {
  expect(shown(wordsIn(`Title\n\n${text}`).text)).toBe(sent)
})

test('a title is no Markdown, since it is a commit’s message too', () => {
  expect(shown(wordsIn('Fix #12 for `@ann`').title)).toBe('F·ix #12 for `@·ann`')
})
