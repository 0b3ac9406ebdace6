import { once } from 'node:events'
import type { Agents } from '../agent/agents.ts'
import type { UsageDesk } from '../budget/contract.ts'
import type { Cards } from '../cards/cards.ts'
import { shown } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import type { ChatSummary } from '../chat/events.ts'
import { exportChat } from '../chat/export.ts'
import type { Inbox } from '../chat/inbox.ts'
import type { Journal } from '../chat/journal.ts'
import type { Runners } from '../chat/runners.ts'
import type { Outgoing } from '../files/outgoing.ts'
import type { PolicyDesk } from '../guard/contract.ts'
import type { Host } from './contract.ts'

export interface ServiceParts {
  agents: Agents
  cards: Cards
  chats: Chats
  inbox: Inbox
  journal: Journal
  outgoing: Outgoing
  policy: PolicyDesk
  runners: Runners
  usage: UsageDesk
}

/** The part of a plugin's host that reaches chats, cards, policy and spend. */
export function services(
  parts: ServiceParts,
  stopped: AbortSignal,
): Pick<Host, 'chats' | 'cards' | 'policy' | 'usage'> {
  const { agents, cards, chats, inbox, journal, runners } = parts
  const until = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, stopped])
  return {
    chats: {
      open: () => chats.create(agents.defaultName),
      list: ({ after, limit }) => chats.list({ after, limit }),
      get: (id) => ({ ...chats.summary(id), seq: journal.lastSeq(id) }),
      send: (id, person, text, key) => inbox.send(id, person, text, key),
      follow: (id, after, signal) => journal.follow(id, after, until(signal)),
      watch: (signal) => watch(chats, until(signal)),
      export: (id) => exportChat(journal, id, chats.get(id).title ?? 'New chat'),
      workspace: (id) => runners.of(id).seat.workspace(),
      sendFile: async (id, path, by) =>
        parts.outgoing.send(id, await runners.of(id).seat.workspace(), path, by),
    },
    cards: {
      async ask(chat, question) {
        const card = await cards.closed(cards.raise(chat, question), stopped)
        cards.withdraw(card, 'whatever asked has stopped.')
        return cards.get(card.id)
      },
      answer: (id, person, answer) => shown(cards.answer(id, person, answer)),
      mark: (id, person, position, keep) => shown(cards.mark(id, person, position, keep)),
      waiting: () => cards.waiting(),
    },
    policy: parts.policy,
    usage: parts.usage,
  }
}

/** A slow reader gets each changed chat once, as it then stands. */
async function* watch(chats: Chats, signal: AbortSignal): AsyncGenerator<ChatSummary[]> {
  const changed = new Set<string>()
  const note = (id: string): void => void changed.add(id)
  chats.on('change', note)
  try {
    while (!signal.aborted) {
      const ids = [...changed]
      changed.clear()
      if (ids.length) yield ids.map((id) => chats.summary(id))
      else await once(chats, 'change', { signal }).catch(() => undefined)
    }
  } finally {
    chats.off('change', note)
  }
}
