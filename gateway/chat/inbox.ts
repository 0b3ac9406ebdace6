import type { Invites } from '../access/invites.ts'
import type { People, Person } from '../access/people.ts'
import type { Cards } from '../cards/cards.ts'
import type { Inbound } from '../delivery/contract.ts'
import type { KnownPlace } from '../delivery/places.ts'
import { readButton } from '../delivery/views.ts'
import { explain, isAbort, messageOf, Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import { oneLine } from '../text.ts'
import { answerByMessage, type Message } from './answers.ts'
import type { NewPrompt, Queue } from './queue.ts'
import { speakerOf } from './turns.ts'
import { checkMessage, wordingOf } from './wording.ts'
import type { Outbox } from '../delivery/outbox.ts'
import type { Command } from './commands/contract.ts'
import { asAgentSpells, parseCommand } from './commands/parse.ts'
import type { Runners } from './runners.ts'
import { senderOf, type SenderParts, type Source, type ToChat } from './senders.ts'

/** Longer than any platform keeps an event that it might deliver again. */
const KEEP_MS = 7 * 24 * 3600_000
const PRESS_WORDS_CHARS = 200

type Content = Pick<Message, 'text' | 'quote' | 'piece'> & Pick<NewPrompt, 'files' | 'later'>

export interface InboxParts extends SenderParts {
  db: Database
  people: People
  invites: Invites
  outbox: Outbox
  queue: Queue
  cards: Cards
  runners: Runners
  commands: Registry<Command>
  log: Log
}

/**
 * The one way in: store once, see who it is and whether they may, then answer a card, run a
 * command or queue a prompt. None of it waits for a turn. An event and its effect are stored in
 * one transaction, so that it neither runs twice nor vanishes.
 */
export class Inbox {
  /** The commands that were sent straight to a chat and are still running, each with that chat. */
  private readonly running = new Map<Promise<void>, string>()

  constructor(private readonly parts: InboxParts) {}

  /** An event from a channel. Returns the words to show to whoever pressed a button. */
  receive(channel: string, event: Inbound): string | undefined {
    const { db, places } = this.parts
    const key = `${channel}:${event.key}`
    return db.transaction(() => {
      if (!this.isNew(key)) return undefined
      const place = places.note(channel, event.place, event.from && `${channel}:${event.from.id}`)
      let words: string | undefined
      try {
        words = this.route(key, place, event)
      } catch (error) {
        // An event that always fails must not hold up the rest. If even the reply cannot be
        // stored, as on a full disk, the event fails and the platform delivers it again.
        words = this.wordsFor(error)
        if (event.type !== 'press') senderOf({ place: place.key, key }, this.parts).reply(words)
      }
      return words && event.type === 'press' ? oneLine(words, PRESS_WORDS_CHARS) : undefined
    })
  }

  /** A message sent straight to a chat. Sending it again with the same `key` does nothing. */
  send(to: ToChat, person: Person, message: Content): void {
    const { chat, key } = to
    this.parts.chats.get(chat)
    const stored = `chat:${chat}:${key ?? newId(16)}`
    this.parts.db.transaction(() => {
      if (this.isNew(stored)) this.handle(stored, to, person, message)
    })
  }

  commandIn(chat: string): Promise<void> | undefined {
    return this.running.entries().find(([, each]) => each === chat)?.[0]
  }

  /** Owns up to the commands that the last gateway died in. They are not run again unasked. */
  recover(): void {
    const sql = 'SELECT key, unfinished FROM inbox WHERE unfinished IS NOT NULL'
    for (const row of this.parts.db.all<{ key: string; unfinished: string }>(sql)) {
      const { source, name } = JSON.parse(row.unfinished) as { source: Source; name: string }
      const text = `Postern was restarted during /${name}. Send it again if it did not take effect.`
      const sender = senderOf({ ...source, key: `${source.key}:restart` }, this.parts)
      if (sender.current) this.parts.commands.get(name)?.recover?.(sender.current)
      sender.reply(text)
      this.finish(row.key)
    }
  }

  prune(): void {
    this.parts.pickers.prune()
    this.parts.db.run('DELETE FROM inbox WHERE at < ?', Date.now() - KEEP_MS)
  }

  private isNew(key: string): boolean {
    const sql = 'INSERT OR IGNORE INTO inbox (key, at) VALUES (?, ?)'
    return this.parts.db.run(sql, key, Date.now()) > 0
  }

  private wordsFor(error: unknown): string {
    const refusal = explain(error)
    if (refusal) return refusal.message
    this.parts.log.error({ err: error }, 'An event from a channel could not be handled')
    return 'Postern could not handle that, and its log says why. Try it again.'
  }

  private route(key: string, place: KnownPlace, event: Inbound): string | undefined {
    const { people, delivery, invites, outbox } = this.parts
    if (event.type === 'moved') {
      delivery.moveRoom(place.channel, event.formerly, place.room)
      return undefined
    }
    const id = event.from && `${place.channel}:${event.from.id}`
    const from = id && { id, name: oneLine(event.from?.name ?? '', 64) || id }
    const paired = from && event.type === 'message' && invites.pair(event.text, from, place.private)
    if (paired) {
      delivery.tell(place, `pair:${id}:${paired}:${thisMinute()}`, paired)
      return undefined
    }
    const person = from && people.identify(from)
    if (!(person && place.chat) && event.called === false) {
      // Talk that is passed over may come again, with a mention that an edit has added.
      this.parts.db.run('DELETE FROM inbox WHERE key = ?', key)
      return undefined
    }
    if (!person) return this.turnAway(id, place, event)
    people.admit(person)
    // What was refused, as by a blocked bot, may arrive now.
    outbox.retry(place)

    if (event.type === 'unreadable') throw new Refusal('invalid', event.reason)
    if (event.type === 'press') return this.press(key, place, person, event.data)
    if (answerByMessage(this.parts, place, person, event)) return undefined
    const files = event.files?.map((file) => ({ ...file, channel: place.channel }))
    this.handle(key, { place: place.key, key }, person, { ...event, files })
    return undefined
  }

  private press(key: string, place: KnownPlace, person: Person, data: string): string | undefined {
    const { cards, copies, pickers } = this.parts
    const { id, position } = readButton(data)
    const pick = pickers.picked(place, id, position)
    if (pick) {
      this.handle(key, { place: place.key, key }, person, { text: pick.command })
      return undefined
    }
    // A client can send any data it likes, so the card must be one that this place was shown.
    const card = cards.get(copies.isIn(place, id) ? id : '')
    const file = position - card.choices.length
    if (card.files && file >= 0) {
      const isKept = cards.mark(card.id, person, file).files?.[file]?.keep
      return `It will be ${isKept ? 'kept' : 'discarded'} when you press Allow.`
    }
    return cards.answer(card.id, person, { choice: card.choices[position]?.id }).verdict
  }

  private turnAway(id: string | undefined, place: KnownPlace, event: Inbound): string {
    const text = id
      ? `Your id is ${id}. To let you in, an owner adds it to POSTERN_OWNERS or POSTERN_MEMBERS, or gives you a code from /invite.`
      : 'Postern cannot tell who sent that. Send it under your own name.'
    const subject = `stranger:${id}:${thisMinute()}`
    if (event.type !== 'press') this.parts.delivery.tell(place, subject, text)
    return text
  }

  private handle(stored: string, source: Source, person: Person, message: Content): void {
    const { commands, journal, runners, queue } = this.parts
    const { text, quote, files = [], piece, later } = message
    checkMessage(text, quote !== undefined || files.length > 0)
    const sender = senderOf(source, this.parts)
    const agentsOwn = (): string[] =>
      (journal.latest(sender.current ?? '', 'commands')?.commands ?? []).map(({ name }) => name)
    const parsed = files.length || piece ? undefined : parseCommand(text, commands, agentsOwn)
    // Where it was typed. One that was sent on a place's behalf only goes by that place's rules.
    const place = 'place' in source ? sender.place : undefined
    const send = (given: Omit<NewPrompt, 'author'>): void => {
      const [chat, speaker] = [sender.chat(), speakerOf(person, sender.place)]
      this.parts.chats.takeOver(chat, person.id, sender.place?.key)
      runners.of(chat).send({ ...given, author: person, speaker, place: place?.key })
    }
    if (!parsed) {
      const named = place?.private === false && !queue.isGathering(sender.chat(), person, place.key)
      const words = wordingOf({ quote, text: asAgentSpells(text, agentsOwn) }, person, named)
      return send({ ...words, files, piece, later, key: place ? undefined : source.key })
    }
    const prompt = (shown: string, forAgent: string): void =>
      send({ text: shown, forAgent, later: true })

    const { command, args } = parsed
    if ('chat' in source)
      journal.write(source.chat, person, { type: 'command', text, key: source.key })
    const unfinished = JSON.stringify({ source, name: command.name })
    this.parts.db.run('UPDATE inbox SET unfinished = ? WHERE key = ?', unfinished, stored)
    const run = async (): Promise<void> => {
      try {
        await command.run(Object.assign(sender, { args, person, prompt }))
      } catch (error) {
        this.parts.log.debug({ err: error }, `/${command.name} failed`)
        sender.reply(isAbort(error) ? `/${command.name} was stopped.` : messageOf(error))
      }
      this.finish(stored)
    }
    const running = run().finally(() => this.running.delete(running))
    if ('chat' in source) this.running.set(running, source.chat)
  }

  private finish(key: string): void {
    this.parts.db.run('UPDATE inbox SET unfinished = NULL WHERE key = ?', key)
  }
}

/** In a subject, so that a stranger is told the same thing once a minute at most. */
function thisMinute(): number {
  return Math.floor(Date.now() / 60_000)
}
