// The web channel as its page uses it: the HTTP API and the journal. test/web drives the page itself.
import { vi } from 'vitest'
import { changeLine, receiptLine } from '../../gateway/undo/words.ts'
import { startGateway } from '../support/gateway.ts'
import { channelContract } from './contract.ts'

/** Has the members that the chat apps' stand-ins give a user. */
class WebUser {
  constructor(gateway, chat) {
    Object.assign(this, { gateway, chat })
  }

  get messages() {
    return this.chat.transcript.items.flatMap((item) => {
      const { seq, card, receipt, diffs = [] } = item
      const picks = card?.state === 'open' ? card.choices : ((receipt ?? item).picks ?? [])
      const words = [
        card && [card.title, card.command, card.verdict],
        receipt && [receiptLine(receipt), ...receipt.files.map(changeLine)],
        diffs.map(({ patch }) => patch),
        [item.text, item.reason],
      ].flat()
      const isOwn = item.type === 'prompt' || item.type === 'command'
      return isOwn ? [] : [{ seq, card, buttons: picks, text: words.filter(Boolean).join('\n') }]
    })
  }

  get texts() {
    return this.messages.map(({ text }) => text)
  }

  get files() {
    const fetched = async ({ name, path }) => ({ name, content: await this.chat.file(path) })
    return Promise.all(this.chat.items('file').map(fetched))
  }

  async say(text) {
    const { chat } = this
    const key = await chat.send(text)
    const { seq } = await chat.until(() => chat.events.find((event) => event.key === key))
    if (!/^\/(resume|project) /.test(text)) return { seq }
    const { goTo } = await chat.until(() =>
      chat.events.find((event) => event.key === key && event.goTo),
    )
    this.chat = this.gateway.chat(goTo)
    return { seq: 0 }
  }

  sees(wanted, after) {
    const test =
      typeof wanted === 'function'
        ? wanted
        : ({ text }) => wanted.test?.(text) ?? text.includes(wanted)
    return vi.waitUntil(
      () => this.messages.find((each) => each.seq > (after?.seq ?? 0) && test(each)),
      30_000,
    )
  }

  async ask(text, wanted) {
    return this.sees(wanted, await this.say(text))
  }

  card(label, after) {
    return this.sees(
      ({ buttons }) => buttons.some((button) => button.label.startsWith(label)),
      after,
    )
  }

  press({ card, buttons }, label) {
    const { id, command } = buttons.find((button) => button.label.startsWith(label))
    return card ? this.chat.answer(card, id) : this.say(command)
  }

  /** The page has a field for a reason, and one for a typed answer. */
  reply({ card }, text) {
    const [, reason] = /^deny (.*)/i.exec(text) ?? []
    return reason ? this.chat.answer(card, 'deny', reason) : this.chat.answer(card, undefined, text)
  }

  reconnect() {
    this.chat = this.gateway.chat(this.chat.id)
  }
}

channelContract(async (env) => {
  const gateway = await startGateway({ env })
  return { gateway, owner: new WebUser(gateway, await gateway.newChat()) }
})
