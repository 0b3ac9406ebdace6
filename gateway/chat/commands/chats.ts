import type { Agents } from '../../agent/agents.ts'
import type { Cards } from '../../cards/cards.ts'
import type { Places } from '../../delivery/places.ts'
import { Refusal } from '../../errors.ts'
import { count, oneLine } from '../../text.ts'
import type { Chats } from '../chats.ts'
import { UNTITLED, type ChatSummary } from '../events.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

const LISTED = 15
const STATES = { idle: '', working: ' · working', needs_you: ' · needs you', deleted: '' }

interface ChatParts {
  chats: Chats
  agents: Agents
  places: Places
  cards: Cards
  runners: Runners
}

/** The commands that move between chats. */
export function chatCommands({ chats, agents, places, cards, runners }: ChatParts): Command[] {
  const recent = (call: Call): ChatSummary[] =>
    chats.list({ origin: reach(call), archived: false, limit: LISTED })

  function find(call: Call): ChatSummary {
    const wanted = call.args.toLowerCase()
    const [chat] = /^\d+$/.test(wanted)
      ? [recent(call)[Number(wanted) - 1]]
      : chats.list({ origin: reach(call), id: wanted, limit: 1 })
    if (chat) return chat
    throw new Refusal('not_found', 'There is no such chat here. /chats lists them.')
  }

  function list(call: Call): void {
    const listed = recent(call)
    const picks = listed.map((chat, position) => ({
      label: `${position + 1}. ${titleOf(chat)}`,
      command: `/resume ${chat.id}`,
    }))
    const lines = listed.map((chat, position) => {
      const here = chat.id === call.current ? ' · this one' : ''
      return `${position + 1}. ${titleOf(chat)} (${chat.id})${STATES[chat.state]}${here}`
    })
    if (!lines.length) return call.reply('There are no chats yet. Send a message to begin one.')
    call.reply([...lines, '', 'Press one, or send /resume and its number or id.'].join('\n'), picks)
  }

  function needsYou(call: Call): void {
    const within = reach(call)
    const open = cards
      .waiting()
      .filter(({ chat }) => !within || chat === call.current || chats.get(chat).origin === within)
    if (!open.length) return call.reply('No card is waiting.')
    const listed = open.slice(0, LISTED)
    const lines = listed.map(
      ({ chatTitle, title, command }) =>
        `• ${chatTitle ?? UNTITLED}: ${oneLine(command ?? title, 80)}`,
    )
    const others = [...new Map(listed.map((card) => [card.chat, card])).values()].filter(
      ({ chat }) => chat !== call.current,
    )
    const picks = others.map(({ chat, chatTitle }) => ({
      label: chatTitle ?? UNTITLED,
      command: `/resume ${chat}`,
    }))
    call.reply([`Needs you: ${count(open.length, 'card')}`, ...lines].join('\n'), picks)
    call.repeatCards(listed.map(({ id }) => cards.get(id)))
  }

  return [
    {
      name: 'new',
      summary: 'Begin a chat with a new workspace',
      run(call) {
        const left = call.current && chats.summary(call.current)
        const chat = chats.create(agents.defaultName, call.place?.key)
        // The project carries over. Working directly in it is chosen anew each time.
        if (left) chats.setProject(chat, chats.get(left.id).project, false)
        const busy = left && left.state !== 'idle'
        const note = busy ? ` The last one is not finished; /resume ${left.id} returns to it.` : ''
        call.goTo(chat, `This is a new chat, with a workspace of its own.${note}`)
      },
    },
    { name: 'chats', summary: 'List the recent chats', run: list },
    { name: 'cards', summary: 'Show every card that needs you', run: needsYou },
    {
      name: 'resume',
      usage: '<number or id>',
      summary: 'Go on with an earlier chat',
      run(call) {
        if (!call.args) return list(call)
        const chat = find(call)
        const others = places
          .showing(chat.id)
          .filter(({ key, person }) => key !== call.place?.key && person !== call.person.id)
        const who = others.some((place) => !place.private) ? 'A group' : 'Another conversation'
        const note = others.length ? ` ${who} shows it too, and sees what is said here.` : ''
        call.goTo(chat.id, `Resumed “${titleOf(chat)}”.${note}`)
        runners.of(chat.id).warm()
      },
    },
  ]
}

/** An owner in private reaches every chat. Anyone else, and any group, only that place's own. */
function reach({ person, place }: Call): string | undefined {
  return person.role === 'owner' && place?.private !== false ? undefined : (place?.key ?? 'nowhere')
}

function titleOf(chat: ChatSummary): string {
  return chat.title ?? UNTITLED
}
