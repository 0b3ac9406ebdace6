import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromMarkdown } from '../../gateway/delivery/markdown.ts'
import { split } from '../../gateway/delivery/rich-text.ts'
import { messageFor } from '../../plugins/slack/blocks.ts'
import { slackChannel } from '../../plugins/slack/channel.ts'
import { contentOf } from '../stand-ins/slack/content.ts'

const { limits } = slackChannel({}, { botToken: 'xoxb-1', apiUrl: 'http://127.0.0.1:1/api/' })
const sent = (view) => JSON.parse(JSON.stringify(messageFor({ buttons: [], ...view })))

test('any split view gives blocks that Slack accepts, with no text lost and nobody pinged', async () => {
  const marks = ['**', '_', '~~', '`', '\n```js\n', '\n```\n', '\n> ', '\n- ', '\n# ', '\n\n', ' ']
  const traps = ['<!channel>', '<@U1>', '&amp;', '😀', '\ud83d', '|a|b|\n|-|-|\n|c|d|\n']
  const links = ['[a](https://a.test)', 'https://[', `https://a.test/${'x'.repeat(3100)} `]
  const long = ['word '.repeat(500), '**a** '.repeat(120)]
  const piece = fc.oneof(fc.constantFrom(...marks, ...traps, ...links, ...long), fc.string())
  const button = fc.record({
    label: fc.string({ unit: 'grapheme', minLength: 1, maxLength: 90, size: 'max' }),
    data: fc.constant('card:0'),
  })
  const property = fc.property(
    fc.array(piece, { maxLength: 40, size: 'max' }),
    fc.array(button, { maxLength: limits.buttons }),
    (pieces, buttons) => {
      for (const part of split(fromMarkdown(pieces.join('')), limits)) {
        const shown = contentOf(sent({ ...part, buttons }))
        expect(shown.text.replaceAll('\n', '')).toBe(part.text.replaceAll('\n', ''))
        expect([shown.pings, shown.buttons.length]).toEqual([[], buttons.length])
      }
    },
  )
  await fc.assert(property, { seed: 20270102, numRuns: 200 })
})

test('styles, links, code and quotes become Slack’s own, and keep their lines', () => {
  const rich = fromMarkdown('**Run** https://a.test/x.\n\n```sh\nls\n```\n\n> Why\n\nDone')
  const message = sent(rich)
  expect(message.blocks[0].elements).toMatchObject([
    {
      type: 'rich_text_section',
      elements: [{ text: 'Run', style: { bold: true } }, {}, { url: 'https://a.test/x' }, {}],
    },
    { type: 'rich_text_preformatted', language: 'sh', elements: [{ text: 'ls' }] },
    { type: 'rich_text_section' },
    { type: 'rich_text_quote', elements: [{ text: 'Why' }] },
    { type: 'rich_text_section' },
  ])
  expect(contentOf(message).text).toBe(rich.text)
})

test('a card may have as many buttons as the channel declares', () => {
  const buttons = Array.from({ length: limits.buttons }, () => ({ label: 'A', data: 'card:0' }))
  expect(contentOf(sent({ text: 'Pick', spans: [], buttons })).buttons).toHaveLength(limits.buttons)
})
