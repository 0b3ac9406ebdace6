// Prompts, each on an agent whose subscription has something left.
import { newId, type Rest } from '../../gateway/api.ts'
import { OPERATOR, WORKER } from './chats.ts'
import { prompts } from './prompts.ts'
import { hasQuota, markSpent, ranOut, restWithinQuota, spentUntil } from './quota.ts'
import { NeedsHelp, NotYet, type Run } from './run.ts'
import type { Choice, Phase } from './settings.ts'
import { spend } from './store.ts'

/** How often the turns for one prompt may end in each way. */
const MOST = { failed: 2, ranOut: 5, interrupted: 20 }

/** The agent's last words, once the chat has come to rest. People may have had their say meanwhile. */
export async function ask(
  run: Run,
  name: string,
  { chat, phase }: { chat: string; phase: Phase },
  prompt: string,
): Promise<string> {
  const left = { ...MOST }
  for (let go = 1; ; go++) {
    const text = go === 1 ? prompt : prompts.again(prompt)
    const ended = await turn(run, `${name}:${go}`, chat, phase, text)
    const { outcome, reason = '', answer, credits } = ended
    // Before its markup is rewritten, which could leave a secret unlike itself.
    if (outcome === 'done') return run.host.mask(answer)
    if (outcome === 'stopped') throw new NeedsHelp(`The work was stopped in its chat. ${reason}`)
    const way = ranOut(ended) ? 'ranOut' : outcome === 'failed' ? 'failed' : 'interrupted'
    // Only a wait that costs nothing may go on for good.
    if (way === 'ranOut' && !credits) continue
    if (--left[way] === 0) throw new NeedsHelp(`The agent could not finish. ${reason}`)
  }
}

async function turn(
  run: Run,
  name: string,
  chat: string,
  phase: Phase,
  text: string,
): Promise<Rest & { credits: number }> {
  const { host, site, job, task, signal } = run
  const credits = (): number => host.chats.page(chat, 1).transcript.credits
  task.chat = chat
  const before = await run.step(`${name}:ready`, async () => {
    await host.chats.rest(chat, signal)
    // Waking the agent would do it too, but not with the worker's rights.
    if (!(await host.chats.setUp(chat, WORKER, { signal, place: site.settings.place })))
      throw new NeedsHelp('The work was stopped in its chat.')
    return { agent: await choose(run, chat, phase), credits: credits(), at: Date.now() }
  })
  // The key keeps it from being sent twice.
  await run.step(`${name}:sent`, () =>
    host.chats.send(chat, WORKER, text, { key: `${task.id}:${name}`, place: site.settings.place }),
  )
  return run.step(
    name,
    async () => {
      const rest = await restWithinQuota(run, name, chat)
      const isDeleted = rest.outcome === 'stopped' && /deleted/.test(rest.reason ?? '')
      return { ...rest, credits: isDeleted ? 0 : credits() - before.credits }
    },
    (ended) => {
      if (ranOut(ended)) markSpent(run, before.agent)
      spend(job, phase, before.agent, ended.credits, Date.now() - before.at)
    },
  )
}

/** Hands the chat to the phase's agent or, if that has run out, to the next that the operator lists. */
async function choose(run: Run, chat: string, phase: Phase): Promise<string> {
  const { host, site } = run
  const { phases } = site.settings
  const wanted = phases[phase] ?? phases[phase === 'rival' ? 'plan' : 'work'] ?? {}
  const first = wanted.agent ?? host.agents.defaultName()
  const agents = [...new Set([first, ...site.common.subscriptions])]

  for (const agent of agents.filter((each) => spentUntil(run, each) <= Date.now())) {
    await set(run, chat, 'agent', agent)
    if (!(await hasQuota(run, chat))) {
      markSpent(run, agent)
      continue
    }
    // Another agent would not know these names.
    if (agent === first) await setOptions(run, chat, { ...wanted, agent })
    return agent
  }
  const until = Math.min(...agents.map((agent) => spentUntil(run, agent)))
  throw new NotYet(`The quota of ${agents.join(' and ')} is used up. It waits for more.`, until)
}

async function setOptions(run: Run, chat: string, choice: Choice): Promise<void> {
  const { job } = run
  const isOwn = chat === job.chat
  if (isOwn && JSON.stringify(job.chosen) === JSON.stringify(choice)) return
  for (const kind of ['model', 'effort'] as const)
    if (choice[kind]) await set(run, chat, kind, choice[kind])
  if (isOwn) job.chosen = choice
}

async function set(run: Run, chat: string, kind: keyof Choice, value: string): Promise<void> {
  const { chats } = run.host
  const { agent, seq } = chats.get(chat)
  if (kind === 'agent' && agent === value) return
  if (kind === 'agent' && chat === run.job.chat) run.job.chosen = undefined
  const key = newId()
  chats.send(chat, OPERATOR, `/${kind} ${value}`, { key })
  await chats.rest(chat, run.signal)
  // These commands reply only to say no.
  for (const event of chats.read(chat))
    if (event.seq > seq && event.type === 'reply' && event.key === key)
      throw new NeedsHelp(`The ${kind} ${value}, from the settings, cannot be used. ${event.text}`)
}
