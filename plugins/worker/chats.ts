// The chats that tasks run in.
import { oneLine, type Host, type Person } from '../../gateway/api.ts'
import type { Run } from './run.ts'
import type { Phase } from './settings.ts'

/** Who prompts. Whoever wrote the issue, rules see a member. */
export const WORKER: Person = { id: 'worker', name: 'Worker', role: 'member' }
/** Only for what the operator's own settings say. */
export const OPERATOR: Person = { ...WORKER, role: 'owner' }

/** A new chat that begins from a branch of the repository. */
export async function openChat(
  run: Run,
  name: string,
  from: string,
  phase: Phase,
): Promise<string> {
  const { host, site, job, task } = run
  const { trust, place, phases } = site.settings
  const project = await run.step('project', () => host.forges.addProject(site.where))
  const about = job.kind === 'issue' ? `#${job.number} ${job.title}` : job.title
  const title = oneLine(name === 'chat' ? about : `${name}: ${about}`, 100)
  const chat = await run.step(name, () =>
    host.chats.open({ title, project, trust, place, agent: phases[phase]?.agent }),
  )
  task.chat = chat
  await run.step(`${name}:start`, async () => {
    await clearLocks(run, chat)
    await host.forges.startFrom(chat, site.where, from)
  })
  return chat
}

/** The job's own chat. If it has none, or that has been deleted, it gets one from `from`. */
export async function ownChat(run: Run, from: string, phase: Phase): Promise<string> {
  const kept = await run.step('own chat', () => run.host.chats.find(run.job.chat)?.id)
  const chat = kept ?? (await openChat(run, 'chat', from, phase))
  run.task.chat = chat
  if (!kept) await run.note('owned', { chat, chosen: undefined })
  return chat
}

/** Waits until nobody is at work in a chat, and clears what a git that was killed there has left. */
export async function clearLocks({ host, signal }: Run, chat: string): Promise<void> {
  await host.chats.rest(chat, signal)
  await host.work.betweenTurns(chat, async (workspace) => {
    const args = ['.git', '-name', 'objects', '-prune', '-o', '-name', '*.lock', '-print']
    await workspace.run({ command: 'find', args: [...args, '-exec', 'rm', '-f', '{}', '+'] })
  })
}

export function stopChat(host: Host, id: string | undefined): void {
  const chat = host.chats.find(id)
  if (chat && chat.state !== 'idle') host.chats.send(chat.id, WORKER, '/stop')
}

export function archive(host: Host, id: string | undefined): void {
  const chat = host.chats.find(id)
  if (chat && !chat.pinned) host.chats.change(chat.id, { archived: true })
}
