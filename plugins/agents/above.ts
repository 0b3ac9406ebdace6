import { shell, type Workspace } from '../../gateway/api.ts'

const CLIMB = `
  stop=$1
  shift
  folder=$(pwd -P)
  while [ -n "$folder" ] && { [ -z "$stop" ] || [ ! -e "$folder/$stop" ]; }; do
    folder=\${folder%/*}
    for name; do
      if [ -e "$folder/$name" ]; then printf %s "$folder/$name"; exit; fi
    done
  done`

/**
 * The nearest of these files in the folders above a workspace, which no owner is asked about.
 * The search ends with the first folder that holds `stop`.
 */
export async function findAbove(
  workspace: Workspace,
  names: string[],
  stop = '',
): Promise<string | undefined> {
  return (await workspace.run(shell(CLIMB, stop, ...names))).stdout || undefined
}
