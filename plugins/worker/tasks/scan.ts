import { count, oneLine } from '../../../gateway/api.ts'
import { ask } from '../agent.ts'
import { archive, openChat } from '../chats.ts'
import { file, proposedIn } from '../filing.ts'
import { MOST_FINDINGS, prompts } from '../prompts.ts'
import { NeedsHelp, type Outcome, type Run } from '../run.ts'
import type { Scan } from '../settings.ts'

const LABEL = 'postern-scan'
const MOST_KNOWN = 200

export async function scan(run: Run): Promise<Outcome> {
  const { host, site, repo, job } = run
  const kind = job.title as Scan
  const about = await run.step('about', () => repo.about())
  // Not from the forge, where others can edit them.
  const filed = `scanned:${job.repo}`
  const known = site.store.noted<string[]>(filed) ?? []
  const chat = await openChat(run, 'scan', about.defaultBranch, 'scan')
  const prompt = prompts.scan(kind, site.settings.scanPrompts[kind], known)
  const answer = await ask(run, 'findings', { chat, phase: 'scan' }, prompt)
  const findings = proposedIn(answer)?.slice(0, MOST_FINDINGS)
  if (!findings) throw new NeedsHelp('The agent’s answer holds no list of findings.')
  const note = count(findings.length, 'finding')
  const titles = findings.map(({ title }) => oneLine(title, 200))

  // An issue there would tell everyone of the weakness.
  if (kind === 'security' && !about.private && findings.length) {
    await run.tell(
      'told',
      [`${note}, kept from the public. /resume ${chat}`, ...titles].join('\n• '),
    )
    return { state: 'done', chat, note: `${note}, only in its chat: the repository is public.` }
  }
  const preface = `Found by Postern’s ${kind} scan.`
  await file(run, findings, { label: LABEL, scope: 'scan', preface })
  site.store.note(filed, [...new Set([...known, ...titles])].slice(-MOST_KNOWN))
  archive(host, chat)
  return { state: 'done', chat, note }
}
