import { join } from 'node:path'
import { messageOf, Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import { explainBlock } from '../outbound.ts'
import { isGitUrl } from '../settings/core.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { oneLine } from '../text.ts'
import type { Confinement } from '../workspace/confine/confinement.ts'
import { Locks } from '../workspace/locks.ts'
import type { Operator } from './operator.ts'
import type { Project } from './projects.ts'

const CLONE_MS = 30 * 60_000

// Cloned under another name first, so that a clone that was cut off is never taken for whole.
const UPDATE = `
  export GIT_HTTP_LOW_SPEED_LIMIT=1 GIT_HTTP_LOW_SPEED_TIME=20
  if [ ! -d "$2" ]; then
    rm -rf "$2.part"
    git clone -q -- "$1" "$2.part"
    mv "$2.part" "$2"
    cd "$2"
  else
    cd "$2"
    if git fetch -q --prune origin '+refs/heads/*:refs/remotes/origin/*' +HEAD:refs/upstream 2>/dev/null
    then git reset -q --hard refs/upstream
    else git fetch -q origin; [ -z "$(git for-each-ref refs/remotes)" ]; fi
  fi`
const WITH_SUBMODULES = `${UPDATE}
  [ ! -f .gitmodules ] || git submodule -q update --init --recursive`

/** Where each project's files are. One that is given by address has a clone in the state folder. */
export class Clones {
  private readonly locks = new Locks()

  constructor(
    private readonly operator: Operator,
    private readonly confinement: Confinement,
    private readonly state: StateFolder,
  ) {}

  /** Runs `work` on the project as it is now. A clone is not updated again until `work` is done. */
  async read<Result>(project: Project, work: (folder: string) => Promise<Result>): Promise<Result> {
    return isGitUrl(project.source)
      ? this.use(project, WITH_SUBMODULES, work)
      : work(project.source)
  }

  /** The same for an address of which only the commits are needed. */
  history<Result>(project: Project, work: (folder: string) => Promise<Result>): Promise<Result> {
    return this.use(project, UPDATE, work)
  }

  private use<Result>(
    project: Project,
    script: string,
    work: (folder: string) => Promise<Result>,
  ): Promise<Result> {
    const folder = join(this.state.clones, 'all', digest(project.source).slice(0, 16))
    return this.locks.run(folder, async () => {
      await this.update(project, folder, script)
      return work(folder)
    })
  }

  private async update(project: Project, folder: string, script: string): Promise<void> {
    const parent = this.confinement.operatorFolder(this.state.clones, 'all')
    const options = { args: [project.source, folder], timeoutMs: CLONE_MS }
    await this.operator.reach(project, parent, script, options).catch((error: unknown) => {
      const cause = explainBlock(messageOf(error), project.source) ?? oneLine(messageOf(error), 300)
      throw new Refusal('unavailable', `${project.source} cannot be fetched. ${cause}`)
    })
  }
}
