import { basename, resolve } from 'node:path'
import { asNumber, asObjects, asText, count, oneLine, settlesWithin } from '../../../gateway/api.ts'
import { Refusal, shell, shownPath, type Params, type Peer } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { callKiro } from '../processes.ts'
import { notice } from '../v3/meta.ts'
import { allowSearching, searching } from './feature.ts'
import type { Base, Change } from './shapes.ts'

/** Kiro announces nothing about indexing that a client began. */
const POLL_MS = 1000

/** The bases that each process is being watched for, by name. */
const watched = new WeakMap<Peer, Set<string>>()

export function listBases(kiro: Kiro, chat: string): Promise<Base[]> {
  return kiro.processes.inChat(chat, show)
}

/** Returns its name. `folder` is relative to the workspace. */
export async function addBase(
  kiro: Kiro,
  chat: string,
  folder: string,
  given?: string,
): Promise<string> {
  const { chats } = kiro.host
  const workspace = await chats.workspace(chat)
  const path = resolve(workspace.folder, folder)
  const name = given || basename(path)
  if ((await workspace.run(shell('[ -d "$1" ]', path))).code !== 0)
    throw new Refusal('not_found', `This chat has no folder “${oneLine(folder, 200)}”.`)
  // This also refuses a Kiro that has no knowledge bases, before anything is changed.
  const { bases, canSearch } = await kiro.processes.inChat(chat, async (peer) => ({
    bases: await show(peer),
    canSearch: searching.has(peer),
  }))
  const twin = bases.find(
    (base) =>
      base.name.toLowerCase() === name.toLowerCase() ||
      base.path === shownPath(path, workspace.folder),
  )
  if (twin)
    throw new Refusal('conflict', `The knowledge base “${twin.name}” has that name or folder.`)
  if (!canSearch) {
    if (chats.get(chat).state !== 'idle')
      throw new Refusal(
        'conflict',
        'Kiro restarts for its first knowledge base. Add it once the chat is idle.',
      )
    allowSearching(kiro.host, workspace)
    await chats.sleep(chat)
  }
  await kiro.processes.inChat(chat, (peer) => index(peer, name, { subcommand: 'add', name, path }))
  return name
}

export function changeBase(kiro: Kiro, chat: string, name: string, change: Change): Promise<void> {
  return kiro.processes.inChat(chat, async (peer) => {
    const base = (await show(peer)).find((each) => each.name.toLowerCase() === name.toLowerCase())
    if (!base)
      throw new Refusal(
        'not_found',
        `There is no knowledge base “${oneLine(name, 80)}”. /knowledge lists them.`,
      )
    if (base.indexing !== (change === 'cancel')) {
      const state = base.indexing
        ? 'is being indexed. Wait for that, or cancel it'
        : 'is not being indexed'
      throw new Refusal('conflict', `“${base.name}” ${state}.`)
    }
    const path = resolve(peer.workspace.folder, base.path ?? '')
    if (change === 'update') return index(peer, base.name, { subcommand: 'update', path })
    watched.get(peer)?.delete(base.name)
    const target = change === 'cancel' ? { operationId: base.id } : { target: base.name }
    await call(peer, { subcommand: change, ...target })
  })
}

/** With a session's id, a custom agent would get a store of its own, which ends with its process. */
function call(peer: Peer, params: Params): Promise<Params> {
  return callKiro(peer, 'knowledge bases', '_kiro/knowledge', { sessionId: undefined, ...params })
}

/** While a base is updated, Kiro may list both it and the work on it. */
async function show(peer: Peer): Promise<Base[]> {
  const { entries } = await call(peer, { subcommand: 'show' })
  const named = Map.groupBy(asObjects(entries), ({ name }) => asText(name) ?? '')
  return [...named].map(([name, all]) => {
    const work = all.find(({ indexing }) => indexing === true)
    const { id, path, item_count: items } = { ...all.find((each) => each !== work), ...work }
    const progress = asText(work?.items_display)
    const [, percent] = /(\d+)%/.exec(progress ?? '') ?? []
    return {
      name,
      id: asText(id) ?? name,
      path: typeof path === 'string' ? shownPath(path, peer.workspace.folder) : undefined,
      items: asNumber(items) ?? 0,
      indexing: work !== undefined,
      progress,
      percent: percent ? Number(percent) : undefined,
    }
  })
}

async function index(peer: Peer, name: string, params: Params): Promise<void> {
  await call(peer, params)
  const names = watched.get(peer)
  if (names) return void names.add(name)
  const ended = watch(peer, watched.getOrInsert(peer, new Set([name])))
  peer.emit({ type: 'busy', ended })
}

async function watch(peer: Peer, names: Set<string>): Promise<void> {
  const tell = (name: string, base?: Base): void =>
    peer.emit(
      base
        ? notice(
            'info',
            `The knowledge base “${name}” is ready, with ${count(base.items, 'item')}.`,
          )
        : notice(
            'warning',
            `Kiro did not finish indexing “${name}”. Try it again with /knowledge.`,
          ),
    )
  try {
    while (names.size) {
      await settlesWithin(peer.closed, POLL_MS)
      const [asked, bases] = [[...names], await show(peer)]
      for (const name of asked) {
        const base = bases.find((each) => each.name === name)
        if (!base?.indexing && names.delete(name)) tell(name, base)
      }
    }
  } catch {
    for (const name of names) tell(name)
  }
  watched.delete(peer)
}
