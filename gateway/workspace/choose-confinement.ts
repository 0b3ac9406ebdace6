import { messageOf, Refusal } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Settings } from '../settings/settings.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { oneLine } from '../text.ts'
import { bubblewrap } from './confine/bubblewrap.ts'
import { unconfined, type Confinement } from './confine/confinement.ts'
import { groups } from './confine/groups.ts'
import { shell } from './programs.ts'
import { finish, Spawner, succeeded } from './spawner.ts'
import { checksSite } from './workspaces.ts'

const PROBE = `
  ! ls "$1" >/dev/null 2>&1 || { echo "a workspace can read the gateway's state" >&2; exit 1; }`

/**
 * The confinement that was asked for, once it has been seen to work. `auto` means bubblewrap if
 * that works; the image's start script, which sets up what `groups` needs, asks for it by name.
 */
export async function chooseConfinement(
  state: StateFolder,
  settings: Settings,
  log: Log,
): Promise<Confinement> {
  const { confine } = settings.core
  if (confine === 'none') return unconfined
  try {
    const confinement =
      confine === 'groups' ? groups(state) : bubblewrap(state, () => settings.core.readable)
    const site = checksSite(state)
    confinement.makeFolders(site)
    succeeded(await finish(new Spawner(confinement).inWorkspace(site, shell(PROBE, state.data))))
    return confinement
  } catch (error) {
    const cause = oneLine(messageOf(error), 300)
    if (confine !== 'auto') {
      throw new Refusal('unavailable', `Confinement by ${confine} does not work here: ${cause}.`)
    }
    log.warn(`Chats are not confined (${cause}), so members are refused. See docs/security.md.`)
    return unconfined
  }
}
