import { count, harmlessLine, oneLine, Refusal, some } from '../../gateway/api.ts'
import type { Call, Host, Pull, Repo, RepoName, Words } from '../../gateway/api.ts'
import { compare, draftQuestion, wordsIn, type Proposal } from './draft.ts'
import type { Watcher } from './watcher.ts'

const DRAFT_MS = 10 * 60_000
/** Comes first, to send what the chat did not make itself. */
const ANYWAY = /^anyway(\s+|$)/i

const underWay = new Set<string>()

/** /pr. Sent again after a crash or more work, it adds to the pull request that is open. */
export async function proposeWork(
  host: Host,
  call: Call,
  watcher: () => Promise<Watcher>,
): Promise<void> {
  const chat = call.current
  const name = chat && (await host.forges.repoOf(chat))
  if (!chat || !name) {
    const cure = 'Connect one and clone a repository on the page Forges.'
    throw new Refusal(
      'conflict',
      `This chat has no work on a repository of a connected forge. ${cure}`,
    )
  }
  if (underWay.has(chat)) throw new Refusal('conflict', 'Its pull request is on its way.')
  underWay.add(chat)
  try {
    await propose(host, call, chat, name, watcher)
  } finally {
    underWay.delete(chat)
  }
}

async function propose(
  host: Host,
  call: Call,
  chat: string,
  known: RepoName,
  watcher: () => Promise<Watcher>,
): Promise<void> {
  const { forges, chats } = host
  // Refused now, and not after the fetch, if a turn or its review is under way.
  await host.work.betweenTurns(chat, async () => undefined)
  const forge = forges.get(known.forge)
  // A repository that was renamed can still be read by its former name, but not written to.
  const { path, defaultBranch } = await (await forge.repo(known.path)).about()
  const name = { ...known, path }
  const [repo, workspace] = [await forge.repo(path), await chats.workspace(chat)]
  const { branch, open } = await branchFor(repo, `postern/${workspace.id}`)
  const base = open?.base ?? defaultBranch
  await forges.fetch(chat, name)
  const proposal = await compare(workspace, base, branch)
  if (!proposal.stat && !open) {
    // It has nothing new to hold, and names what it cannot.
    const { left } = await forges.commit(chat, 'Keep the work so far')
    const what = left.length ? 'can be pushed' : `${base} lacks`
    throw new Refusal('conflict', `This chat’s files hold nothing that ${what}.${staying(left)}`)
  }
  if (!ANYWAY.test(call.args) && (await asksFirst(host, call, chat, proposal))) return

  const given = call.args.replace(ANYWAY, '')
  const words = given || open ? wordsOf(given) : await draft(host, call, chat, proposal)
  const title = words.title || harmlessLine(chats.get(chat).title ?? 'Work from a chat')
  const message = host.mask(words.title || (open ? 'Add further changes' : title))
  const { commit, left } = await forges.commit(chat, message)
  await forges.push(chat, name, commit, branch)
  const pull = open ?? (await repo.pulls.create({ ...words, title, branch, base }))
  host.audit('pushed', call.person, { ...name, chat, number: pull.number, commit })
  ;(await watcher()).watch(name, pull, chat)

  const outcome = open ? 'has this chat’s latest work' : `is open, into ${base}`
  const heading = `Pull request ${pull.number} in ${name.path} ${outcome}: ${oneLine(pull.title, 200)}`
  chats.say(chat, left.length ? 'warning' : 'info', `${heading}\n${pull.url}${staying(left)}`)
}

function staying(left: string[]): string {
  if (!left.length) return ''
  return `\nNot pushed, and only in this chat: ${oneLine(some(left), 1000)}. Keep the chat until you have those elsewhere.`
}

/** A branch whose pull request has been merged or closed is not used again. */
async function branchFor(repo: Repo, first: string): Promise<{ branch: string; open?: Pull }> {
  // Git cannot have both a branch `postern` and one below it.
  const stem = (await repo.branches.head('postern')) ? first.replace('/', '-') : first
  for (let number = 1; ; number++) {
    const branch = number === 1 ? stem : `${stem}-${number}`
    const pull = await repo.pulls.find(branch)
    if (!pull || pull.state === 'open') return { branch, open: pull }
  }
}

/** A chat begins with its project's unpushed and uncommitted work, which may not be for others' eyes. */
async function asksFirst(
  host: Host,
  call: Call,
  chat: string,
  { paths, earlier }: Proposal,
): Promise<boolean> {
  const own = new Set(await host.forges.ownFiles(chat))
  const others = paths.filter((path) => !own.has(path))
  if (!others.length && !earlier) return false
  const what = [earlier && count(earlier, 'commit'), others.length && `changes to ${some(others)}`]
  const listed = oneLine(what.filter(Boolean).join(', and '), 1000)
  call.reply(
    `Nothing was pushed. The pull request would also publish work from outside this chat: ${listed}.`,
    [{ label: 'Publish it all', command: `/pr anyway ${call.args}`.trim(), forChat: true }],
  )
  return true
}

async function draft(host: Host, call: Call, chat: string, proposal: Proposal): Promise<Words> {
  const until = AbortSignal.any([host.signal, AbortSignal.timeout(DRAFT_MS)])
  return wordsIn(await host.work.ask(chat, call.person, draftQuestion(proposal), until))
}

function wordsOf(typed: string): Words {
  const [title = '', ...rest] = typed.split('\n')
  return { title: title.trim(), text: rest.join('\n').trim() }
}
