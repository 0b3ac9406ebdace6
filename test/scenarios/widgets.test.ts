import { expect, test } from 'vitest'
import { startPuppetGateway } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'
import { showWidget } from '../support/widget.ts'

test('a widget needs no chat app, is kept and exported, and a bad one is refused', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const widget = { title: 'Two\nlines', html: '<p>Hello</p>' }
  expect((await chat.ask(showWidget(widget))).text).toMatch('is shown')
  for (const bad of [{ title: ' ' }, { html: '' }, { html: 7 }])
    expect((await chat.ask(showWidget({ ...widget, ...bad }))).text).toMatch('"isError":true')
  await gateway.crashAndRestart()
  const { transcript } = await gateway.json(`/api/chats/${chat.id}/transcript?turns=9`)
  expect(transcript.items.filter(({ type }) => type === 'widget')).toMatchObject([
    { widget: { title: 'Two lines', html: widget.html } },
  ])
  const exported = await (await gateway.fetch(`/api/chats/${chat.id}/export`)).text()
  expect(exported).toContain('**Widget: Two lines**\n\n```html\n<p>Hello</p>\n```')
})

test('a chat app gets a link to it', async () => {
  const telegram = await startTelegram()
  const gateway = await startPuppetGateway(telegram.env)
  telegram.owner.say(showWidget({ title: 'Sales', html: '<p>Up</p>' }))
  await telegram.owner.sees(/Widget: Sales/)
  const chat = await gateway.latestChat()
  const { seq } = await chat.until(() => chat.items('widget')[0])
  await telegram.owner.sees(new RegExp(`${gateway.url}/chats/${chat.id}#${seq}\n`))
})
