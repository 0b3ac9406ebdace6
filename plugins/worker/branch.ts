// A job's branch: what comes in from the forge, and what goes out to it.
import {
  FORGE_REFS,
  harmlessLine,
  harmlessOutput,
  runScript,
  type Checked,
  type Repo,
} from '../../gateway/api.ts'
import { ask } from './agent.ts'
import { clearLocks, WORKER } from './chats.ts'
import { prompts } from './prompts.ts'
import { NeedsHelp, type Run } from './run.ts'
import type { Job } from './store.ts'

const GIT = `git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"; }
  git var GIT_AUTHOR_IDENT >/dev/null 2>&1 ||
    export GIT_AUTHOR_NAME=Postern GIT_COMMITTER_NAME=Postern EMAIL=postern@localhost\n`
const TIP = `${GIT}git rev-parse -q --verify "$1^{commit}" || true`
const HOLDS = `${GIT}! git merge-base --is-ancestor "$2" "$1" 2>/dev/null || echo yes`
const MARKED = `${GIT}git grep -lIE '^(<<<<<<<|>>>>>>>) ' -- "$@" || true`
// One commit on top of what the forge has. The agent's own commits are left out, since their
// messages could call people and close issues, and their files could hold what it later removed.
const SEAL = `${GIT}message=$1 tips=$2; shift 2
  for ref; do tips="$tips $(git merge-base HEAD "$ref" 2>/dev/null || true)"; done
  set -- $(git merge-base --independent $tips)
  if [ $# = 1 ] && git diff --quiet --no-ext-diff "$1" HEAD; then commit=$1; else
    commit=$(git commit-tree --no-gpg-sign $(printf -- '-p %s ' "$@") -m "$message" 'HEAD^{tree}')
  fi
  git update-ref HEAD "$commit"; echo "$commit"`
const DIFFERS = `${GIT}git diff --quiet --no-ext-diff "$1...$2" || echo yes`
const REVERT = `${GIT}git reset -q --hard "$1"
  git diff --binary --no-ext-diff --no-textconv "$2" "$2^" | git apply --3way --allow-empty`
const ADDED = `${GIT}git log -p --cc -U0 --format= --no-color --no-ext-diff --no-textconv "$1" \\
  --not --glob="$2*" | { grep -a '^[+ ]' || true; }`
const MOST_RACES = 3

/** The work of one task on one branch, in one chat. */
export class Branch {
  constructor(
    private readonly run: Run,
    private readonly chat: string,
    private readonly name = run.job.branch ?? '',
  ) {}

  /** Where a branch of the forge was when it was last fetched. */
  tip(branch: string): Promise<string> {
    return this.git(TIP, FORGE_REFS + branch)
  }

  /** Whether the chat's commits have all of a branch, as that was last fetched. */
  async holds(branch: string): Promise<boolean> {
    return Boolean(await this.git(HOLDS, 'HEAD', FORGE_REFS + branch))
  }

  /** Brings in what others have pushed to the branch. */
  async catchUp(step: string): Promise<void> {
    const { run, name } = this
    const look = async (): Promise<{ tip: string; isForced: boolean; isAhead: boolean }> => {
      await run.host.forges.fetch(this.chat, run.site.where)
      const tip = await this.tip(name)
      if (!tip) throw new NeedsHelp(`The branch ${name} has been deleted.`)
      const { head = tip } = run.job
      return { tip, isForced: !(await this.git(HOLDS, tip, head)), isAhead: tip !== head }
    }
    // After a force-push, going on from this chat would bring back what was taken out.
    const { isForced, isAhead } = await run.step(`${step}:look`, look, ({ tip, isForced }) =>
      isForced ? { chat: undefined, head: tip, checked: undefined } : {},
    )
    if (isForced)
      throw new NeedsHelp(`The branch ${name} was force-pushed, so nothing more was added to it.`)
    if (isAhead) await this.merge(step, name)
  }

  /** Merges a branch of the forge. Returns whether the agent had conflicts to settle. */
  async merge(step: string, from: string): Promise<boolean> {
    const { run, chat } = this
    const { host, site } = run
    await run.step(`${step}:kept`, () => this.commit('Keep the work so far'))
    const files = await run.step(`${step}:merged`, async () => {
      await clearLocks(run, chat)
      return host.forges.merge(chat, site.where, from)
    })
    let left = files
    for (let go = 1; left.length; go++) {
      if (!(await run.takeTry(`${step}:try:${go}`, 'conflicts')))
        throw new NeedsHelp(
          `It conflicts with ${from}, and its tries are used up.`,
          harmlessOutput(left.join('\n')),
        )
      await ask(run, `${step}:settle:${go}`, { chat, phase: 'fix' }, prompts.conflicts(from, left))
      const paths = files.map((file) => `:(literal)${file}`)
      const marked = await run.step(`${step}:left:${go}`, () => this.git(MARKED, ...paths))
      left = marked.split('\n').filter(Boolean)
    }
    return files.length > 0
  }

  /** Commits all that is in the chat, as one commit after `parent`. */
  seal(step: string, parent: string, message: string): Promise<string> {
    const { host, job } = this.run
    const refs = [this.name, job.base].map((branch) => FORGE_REFS + branch)
    return this.run.step(step, async () => {
      await this.commit(message)
      return this.git(SEAL, harmlessLine(host.mask(message)), parent, ...refs)
    })
  }

  /** Whether a commit would change anything in the job's base. */
  differs(step: string, commit: string): Promise<boolean> {
    const base = FORGE_REFS + this.run.job.base
    return this.run.step(step, async () => Boolean(await this.git(DIFFERS, base, commit)))
  }

  /**
   * Commits and checks the chat's work, has the agent mend what fails while tries last, and pushes
   * it, passed or not. Returns whether there was anything new.
   */
  async deliver(message: string): Promise<boolean> {
    const { run, chat, name } = this
    const { host, site, job, repo } = run
    const parent = await run.step('parent', () => job.head ?? '')
    for (let [go, fixes, races] = [1, 0, 0]; ; go++) {
      const commit = await this.seal(`commit:${go}`, parent, message)
      if (commit === parent && job.pull) return false
      await this.requireNoSecret(`secrets:${go}`, commit)
      const checked = await this.check(`check:${go}`)
      if (checked?.state === 'failed' && (await this.mayMend(go, fixes++))) {
        await ask(run, `mend:${go}`, { chat, phase: 'fix' }, prompts.checks([checked.report]))
        continue
      }
      const push = async (): Promise<boolean> => {
        try {
          await host.forges.push(chat, site.where, commit, name)
          return true
        } catch (error) {
          const there = await repo.branches.head(name)
          if (!there || there === parent || races === MOST_RACES) throw error
          return false
        }
      }
      const noted = { head: commit, checked, pushedAt: Date.now() }
      if (await run.step(`push:${go}`, push, (isPushed) => (isPushed ? noted : {}))) return true
      await this.catchUp(`race:${++races}`)
    }
  }

  async check(step: string): Promise<Checked | undefined> {
    const { host, site, signal } = this.run
    const { check: command, place } = site.settings
    const checked = await this.run.step(step, () =>
      host.chats.check(this.chat, WORKER, { signal, command, place }),
    )
    if (checked?.state === 'stopped') throw new NeedsHelp(checked.report)
    return checked
  }

  /** Takes a merge back, with a commit on top of the branch. */
  async revert(merge: string, message: string): Promise<void> {
    const { run, chat, name } = this
    const parent = await run.step('reverted', async () => {
      await clearLocks(run, chat)
      await this.git(REVERT, FORGE_REFS + name, merge)
      return this.tip(name)
    })
    const commit = await this.seal('revert', parent, message)
    await run.step('push', () => run.host.forges.push(chat, run.site.where, commit, name))
  }

  /** Whatever pushes to the branch sets off an update, so its fixes count for the whole job. */
  private async mayMend(go: number, fixes: number): Promise<boolean> {
    const { run } = this
    if (run.task.kind === 'update') return run.takeTry(`try:${go}`, 'checks')
    return fixes < run.site.settings.tries
  }

  /** The agent can read its own key, and nobody sees its files before they are public. */
  private async requireNoSecret(step: string, commit: string): Promise<void> {
    const { run } = this
    const hasSecret = await run.step(step, async () => {
      // The mask also hides the login of any address, which code may well have.
      const added = (await this.git(ADDED, commit, FORGE_REFS)).replaceAll('://', ' ')
      return run.host.mask(added) !== added
    })
    if (hasSecret)
      throw new NeedsHelp(
        'Its change holds a secret from Postern’s settings, so it was not pushed.',
      )
  }

  private async commit(message: string): Promise<void> {
    await clearLocks(this.run, this.chat)
    const { host, site, job } = this.run
    const { left } = await host.forges.commit(this.chat, message)
    if (this.chat === job.chat) site.store.save(job, { left })
  }

  private async git(script: string, ...args: string[]): Promise<string> {
    const workspace = await this.run.host.chats.workspace(this.chat)
    return (await runScript(workspace, script, args)).trim()
  }
}

/** The first of `postern/<name>`, `postern/<name>-2`… that is unused, or has an open pull request. */
export async function branchFor(
  repo: Repo,
  name: string,
): Promise<{ branch: string } & Pick<Job, 'pull'>> {
  for (let number = 1; ; number++) {
    const branch = `postern/${name}${number === 1 ? '' : `-${number}`}`
    const pull = await repo.pulls.find(branch)
    if (pull?.state === 'open') return { branch, pull: { number: pull.number, url: pull.url } }
    if (!pull && !(await repo.branches.head(branch))) return { branch, pull: undefined }
  }
}
