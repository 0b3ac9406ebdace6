import { once } from 'node:events'
import type { Person } from '../access/people.ts'
import type { Agents } from '../agent/agents.ts'
import type { UsageDesk } from '../budget/contract.ts'
import type { Cards } from '../cards/cards.ts'
import { shown } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import { POSTERN, UNTITLED, type ChatSummary } from '../chat/events.ts'
import { exportChat } from '../chat/export.ts'
import type { Inbox } from '../chat/inbox.ts'
import type { Journal } from '../chat/journal.ts'
import type { Pages } from '../chat/pages.ts'
import type { Queue } from '../chat/queue.ts'
import type { Removal } from '../chat/removal.ts'
import { untilRest } from '../chat/rest.ts'
import type { Runners } from '../chat/runners.ts'
import type { Search } from '../chat/search.ts'
import { speakerOf, type Speaker, type Turns } from '../chat/turns.ts'
import { labelledPlaces, report, type ReportParts } from '../delivery/reports.ts'
import { Refusal } from '../errors.ts'
import type { Outgoing } from '../files/outgoing.ts'
import { discard, upload, uploadedFile } from '../files/uploads.ts'
import { check, prepare, type CheckParts } from '../guard/check.ts'
import type { Projects } from '../project/projects.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { Host } from './contract.ts'

export interface ServiceParts extends CheckParts, ReportParts {
  agents: Agents
  cards: Cards
  inbox: Inbox
  journal: Journal
  outgoing: Outgoing
  pages: Pages
  projects: Projects
  queue: Queue
  removal: Removal
  runners: Runners
  search: Search
  turns: Turns
  usage: UsageDesk
}

/** The part of a plugin's host that reaches chats, cards, policy and spend. */
export function services(
  parts: ServiceParts,
  stopped: AbortSignal,
): Pick<Host, 'chats' | 'cards' | 'policy' | 'usage'> {
  const { agents, cards, chats, inbox, journal, queue, runners } = parts
  const known = (id: string): string => chats.get(id).id
  const get: Host['chats']['get'] = (id) => ({
    ...chats.summary(id),
    project: chats.get(id).project,
    seq: journal.lastSeq(id),
  })
  const workspace = (id: string): Promise<Workspace> => runners.of(id).seat.workspace()
  const speakerAt = (person: Person, place?: string): Speaker =>
    speakerOf(person, place ? parts.places.get(place) : undefined)
  const until = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, stopped])
  return {
    chats: {
      open({ title, agent, project, trust, place } = {}) {
        if (agent) agents.get(agent)
        const chosen = project ? parts.projects.get(project) : undefined
        const id = chats.create(agent ?? agents.defaultName, place && parts.places.get(place).key)
        if (trust) chats.setTrust(id, trust)
        if (chosen) chats.setProject(id, chosen.name, false)
        if (title) chats.setListing(id, { title })
        return id
      },
      list: ({ after, archived, limit }) => chats.list({ after, archived, limit }),
      get,
      find: (id) => (id && chats.has(id) ? get(id) : undefined),
      choices: () => ({
        projects: parts.projects.all().map(({ name }) => name),
        places: labelledPlaces(parts),
      }),
      onPlaceMoved(listener) {
        chats.on('moved', listener)
        stopped.addEventListener('abort', () => chats.off('moved', listener))
      },
      change: (id, listing) => chats.setListing(known(id), listing),
      remove: (id, by, force) => parts.removal.remove(id, by, force),
      watch: (signal) => watch(chats, until(signal)),
      search: async (words, limit) => ({
        hits: await parts.search.find(words, limit),
        chats: parts.search.titled(words).map((id) => chats.summary(id)),
      }),

      send: (id, person, text, { key, files, later, place } = {}) =>
        inbox.send({ chat: id, key, onBehalfOf: place }, person, {
          text,
          later,
          files: files?.map(uploadedFile),
        }),
      edit(id, seq, edit, by) {
        queue.edit(queue.changeable(id, seq), edit, by)
        runners.of(id).kick()
      },
      withdraw(id, seq, by) {
        queue.mark(queue.changeable(id, seq), 'withdrawn', by)
        if (!queue.size(id)) cards.withdrawAll(id, 'retry', 'its message was withdrawn.')
        // It may have been holding back the ones behind it.
        else runners.of(id).kick()
      },
      rest: (id, signal) => untilRest(parts, id, until(signal)),
      report: (...posting) => report(parts, ...posting),
      async wake(id) {
        await runners.of(id).chore((session) => session.option('model'))
      },
      warm: (id) => runners.of(id).warm(),
      sleep: (id) => runners.of(id).asleep(() => undefined),
      withAgent: (id, work) => runners.of(id).chore((session) => work(session.workspace)),
      quota: (id) => runners.of(id).chore((session) => session.quota()),
      setUp: (id, person, { signal, place }) =>
        prepare(parts, id, speakerAt(person, place), until(signal)),
      check: (id, person, { signal, command, place }) =>
        check(parts, id, speakerAt(person, place), { signal: until(signal), command }),

      read: (id) => journal.read(known(id), 0, journal.lastSeq(id)),
      follow: (id, after, signal, everyMs) => journal.follow(id, after, until(signal), everyMs),
      page(id, turns, upTo) {
        // The chat's credits count what has been streamed, stored or not.
        journal.store(known(id))
        return parts.pages.page(id, turns, upTo)
      },
      export: (id) => exportChat(journal, id, chats.get(id).title ?? UNTITLED),

      workspace,
      noteWork: (id) => chats.noteWork(known(id)),
      upload: (id, file) => upload(() => workspace(id), file),
      async discardUpload(id, file) {
        if (parts.turns.haveSent(id, file))
          throw new Refusal('conflict', 'That file has gone with a message, so it stays.')
        await discard(await workspace(id), file)
      },
      sendFile: async (id, path, by) => parts.outgoing.send(id, await workspace(id), path, by),
      say: (id, level, text, checks) =>
        void journal.write(known(id), POSTERN, {
          type: 'notice',
          level,
          text,
          notify: true,
          checks,
        }),
      showWidget: (id, widget, by) => void journal.write(known(id), by, { type: 'widget', widget }),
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
