// The readers of Markdown and other text on its way to a screen.
import { expect } from 'vitest'
import { reveal } from '../../gateway/cards/reveal.ts'
import { fromMarkdown } from '../../gateway/delivery/markdown.ts'
import { plain, split } from '../../gateway/delivery/rich-text.ts'
import { harmless, harmlessLine, harmlessOutput, visible } from '../../gateway/forge/markup.ts'
import { MarkerFilter } from '../../plugins/kiro/v3/marker.ts'
import { defuse, fitting, openFence, settled } from '../../plugins/slack/markdown.ts'
import { entitiesOf } from '../../plugins/telegram/entities.ts'
import { fuzz } from './fuzz.ts'

const MARKDOWN = '* ** _ ` ``` ~~ [ ]( ) ![ > # | |-| < <a <!-- &amp; 1. https://a.example @name'
const LIMITS = { chars: 4096, spans: 100 }

function fits({ text, spans }) {
  const isInside = ({ start, end }) => start >= 0 && start < end && end <= text.length
  return text.length <= LIMITS.chars && spans.length <= LIMITS.spans && spans.every(isInside)
}

fuzz('Markdown for a chat app', { pieces: MARKDOWN }, (text) =>
  expect(split(fromMarkdown(text), LIMITS).every(fits)).toBe(true),
)

fuzz('splitting plain text', { pieces: '\u200d \u0301 🇩🇪', chars: 1e6 }, (text) => {
  const parts = split(plain(text), LIMITS)
  const ink = (whole) => whole.replace(/[^\p{L}\p{N}\p{P}]/gu, '').length
  expect(parts.every(fits)).toBe(true)
  expect(ink(parts.map((part) => part.text).join(''))).toBe(ink(text))
})

fuzz('Telegram’s entities', { pieces: '@name /stop / @ _', chars: LIMITS.chars }, (text) =>
  expect(entitiesOf(plain(text)).length).toBeLessThanOrEqual(100),
)

fuzz('Markdown for Slack', { pieces: '< <@U <!here ``` ~~~ `' }, (text) => {
  expect(defuse(text)).not.toMatch(/<@U|<!here/)
  expect(text.startsWith(settled(text))).toBe(true)
  expect(Buffer.byteLength(fitting(text, 100, true))).toBeLessThanOrEqual(100)
  expect(openFence(text).length).toBeLessThanOrEqual(41)
})

fuzz('a forge’s text', { pieces: `${MARKDOWN} <script hidden \u200b` }, (text) =>
  expect(visible(text)).not.toContain('\u200b'),
)

fuzz('text for a forge', { pieces: `${MARKDOWN} fixes #1 _issue` }, (text) => {
  for (const write of [harmless, harmlessLine, harmlessOutput])
    expect(write(text)).not.toMatch(/\bfixes #1/)
})

fuzz('hidden characters', { pieces: '\u202e \u200b \ufe0f ❤' }, (text) =>
  expect(reveal(text)).not.toMatch(/[\u202e\u200b]/),
)

fuzz(
  'Kiro’s markers',
  { pieces: '[ ] [STEERING steer- x:', begins: ['', '[STEERING steer-1:'] },
  (text) => {
    const filter = new MarkerFilter()
    expect((filter.push(text) + filter.flush()).length).toBeLessThanOrEqual(text.length)
  },
)
