import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { harmless, quoted, visible } from '../../gateway/forge/markup.ts'

test.for([
  'a <!-- SECRET --> b',
  'a\n\n<!-- SECRET\n\nSECRET',
  '[//]: # (SECRET)',
  '[^1]: SECRET and more',
  '![SECRET](x.png "SECRET") [a](b "SECRET")',
  '<img alt="a > SECRET" src=x>',
  'a <span hidden>SECRET</span>',
  'a <script>SECRET</script>',
  '<?SECRET ?>',
  '| a |\n| - |\n| b | SECRET |',
  '```js SECRET\ncode\n```',
  '- a\n  > <!-- SECRET -->',
])('hidden markup is dropped: %j', (text) => {
  expect(visible(text)).not.toContain('SECRET')
})

test('what a reader sees stays, as a phone or an editor saves it', () => {
  const text = '# Title\n\nIf a < b, use `<!-- c -->`:\n\n```html\n<p>d</p>\n```\n\n- [x] e\n- f'
  expect(visible(text)).toBe(text)
  expect(visible(`\ufeff${text.replaceAll('\n', '\r\n')}\u{e0041}\u200b`)).toBe(text)
  expect(visible('<details><summary>Log</summary>\n\nline\n</details>')).toBe('Log\n\nline')
  expect(harmless('Use `@types/node`, **now**.')).toBe('Use `@types/node`, **now**.')
})

const PIECES = [
  '@octo',
  '&#64;octo',
  '\\@octo',
  '@',
  'octo',
  'Fixes #3',
  'closes: a/b#3',
  '<!-- postern:x -->',
]
  .concat([
    '![a](http://x/y)',
    '<img src=x>',
    '[a]: b',
    '[a]',
    '](',
    '!',
    '[',
    '|',
    '<',
    '>',
    '*',
    '**',
  ])
  .concat([
    '`',
    '``',
    '```',
    '~~~',
    '\\',
    '\n',
    '\n\n',
    '\r',
    '    ',
    '- ',
    '> ',
    '# ',
    ' ',
    '/close',
  ])
const texts = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 14, size: 'max' })
  .map((all) => all.join(''))

test('an agent’s text calls nobody, closes nothing and loads nothing', async () => {
  const holds = (text) => {
    const sent = harmless(text)
    const shown = marked.parse(sent).replace(/<code[^]*?<\/code>|<a href="[^"]*"/g, ' ')
    expect(shown).not.toMatch(/(@|&#64;)octo|<img|<!--/)
    expect(sent).not.toMatch(/\b(fixes|closes):? (a\/b)?#3/i)
  }
  await fc.assert(fc.property(texts, holds), { seed: 9, numRuns: 500 })
})

test('no line of quoted text stands by itself', async () => {
  const holds = (text) =>
    quoted(text)
      .split(/[\r\n]/)
      .every((line) => line.startsWith('> '))
  await fc.assert(fc.property(texts, holds), { seed: 9 })
})
