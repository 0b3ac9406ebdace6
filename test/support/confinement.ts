import { spawnSync } from 'node:child_process'
import { need } from './shared.ts'

const bubblewrapWorks =
  spawnSync('bwrap', '--unshare-user --unshare-pid --ro-bind / / --proc /proc true'.split(' '))
    .status === 0

/** Skips the test where this mode of confinement, or the /proc that tests look at, is not to be had. */
export function needConfinement(mode, context) {
  need(process.platform === 'linux', 'this needs Linux', context)
  need(mode !== 'bubblewrap' || bubblewrapWorks, 'bubblewrap does not work here', context)
}
