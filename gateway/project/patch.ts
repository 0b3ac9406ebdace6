import { join } from 'node:path'
import { oneLine } from '../text.ts'
import { shell } from '../workspace/programs.ts'
import { runScript } from '../workspace/script.ts'
import { pipe } from '../workspace/transfer.ts'
import type { Application } from './application.ts'
import { WITH_BASELINE } from './copy.ts'
import { fromBytes } from './operator.ts'

/** Outside any repository that the folder happens to be in. */
const APPLY = 'git --git-dir=/dev/null apply'
const DIFF =
  'git diff --binary --no-color --no-ext-diff --no-textconv --src-prefix=a/ --dst-prefix=b/'

const SEND_LAST = `${WITH_BASELINE}; ${DIFF} refs/baseline refs/offered`
const IS_TAKEN = `${APPLY} --reverse --check`
const MOVE_ON = `${WITH_BASELINE}; git update-ref refs/baseline refs/offered`
const STAGE = `${WITH_BASELINE}; git add -A; git diff --cached --shortstat refs/baseline`
const SEND = `${WITH_BASELINE}; git update-ref refs/offered "$(git write-tree)"; ${DIFF} refs/baseline refs/offered`
const FREE_NAME = `name=$1; n=1
  while [ -e "$name.patch" ] || [ -L "$name.patch" ]; do n=$((n + 1)); name=$1-$n; done
  printf %s "$name.patch"`
const TAKE = 'set -C; cat >"$1"'

/** Writes a patch into a plain folder. It begins where the last one ended, if that was taken. */
export async function asPatch({ operator, workspace, folder }: Application): Promise<string[]> {
  const { home } = workspace
  const last = await workspace.spawn(shell(SEND_LAST, home))
  const taken = await pipe(last, '', operator.spawn(folder, IS_TAKEN)).then(
    () => true,
    () => false,
  )
  if (taken) await runScript(workspace, MOVE_ON, [home])

  const summary = (await runScript(workspace, STAGE, [home])).trim()
  if (!summary) return []
  const name = fromBytes(
    await operator.run(folder, FREE_NAME, { args: [`postern-${workspace.id}`] }),
  )
  await pipe(await workspace.spawn(shell(SEND, home)), '', operator.spawn(folder, TAKE, [name]))
  return [
    `${join(folder, name)} has this chat's work: ${oneLine(summary, 200)}.`,
    `No other file was touched. To take it, run this in that folder: ${APPLY} ${name}`,
  ]
}
