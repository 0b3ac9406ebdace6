import { expect, test } from 'vitest'
import { wordsIn } from '../../plugins/pulls/draft.ts'

/** The mark that keeps a name from calling anyone is shown as a dot. */
const shown = (text) => text.replaceAll('\u2060', '·')

test.each([
  ['@ann, _@bob_ and a/@acme/team', '@·ann, _@·bob_ and a/@·acme/team'],
  ['&#64;ann &commat;bob @&#97;nn', '&#64;·ann &commat;·bob @·&#97;nn'],
  ['\\` @ann `', '\\` @·ann `'],
  ['<p>\n```\n@ann\n```\n</p>', '<p>\n```\n@·ann\n```\n</p>'],
  ['Fixes #1, and **closes:** acme/site#2', 'Addresses #1, and **addresses:** acme/site#2'],
  [
    'Resolving issue https://a.test/b/c/-/issues/3',
    'Addresses issue https://a.test/b/c/-/issues/3',
  ],
])('a drafted %j calls nobody and closes nothing', (text, sent) => {
  expect(shown(wordsIn(`Title\n\n${text}`).text)).toBe(sent)
})

test.each([
  'Run `npm i @acme/words`, or:\n\n- this\n  ```\n  @Test\n  ```',
  'Write to ann@example.com, or see https://example.com/@acme/words.',
  'It fixes the prefix #3 of a closed list, as in #4.',
])('%j stays as it is', (text) => {
  expect(wordsIn(`Title\n\n${text}`).text).toBe(text)
})

test('a title is no Markdown, since it is a commit’s message too', () => {
  expect(shown(wordsIn('Fix #12 for `@ann`').title)).toBe('Addresses #12 for `@·ann`')
})
