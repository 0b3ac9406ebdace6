// Debian's packages, which scripts/packages.sh installs as root in the image.
import { constants, existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { newId, type Workspace } from '../../gateway/api.ts'
import { causeIn } from './failure.ts'
import type { Job } from './job.ts'
import type { Order } from './store.ts'

const FOLDER = '/run/postern-packages'
const LOOK_EVERY_MS = 200

export function hasDebian(): boolean {
  return existsSync(`${FOLDER}/orders`)
}

export async function orderPackage(verb: Order['verb'], name: string, job: Job): Promise<void> {
  const id = newId()
  // If nothing reads the pipe, this fails at once.
  const flag = constants.O_WRONLY | constants.O_NONBLOCK
  await writeFile(`${FOLDER}/orders`, `${id} ${verb} ${name}\n`, { flag }).catch(() => {
    throw new Error('Nothing here installs Debian packages. In the image, restart the sandbox.')
  })
  const read = (end: string): Promise<string> =>
    readFile(`${FOLDER}/${id}.${end}`, 'utf8').catch(() => '')
  let status = ''
  while (!status) {
    await sleep(LOOK_EVERY_MS)
    job.throwIfEnded()
    status = await read('status')
    job.show(await read('log'))
  }
  if (Number(status) !== 0) throw new Error(causeIn(job.output))
}

/** The version of a package, if it is installed. */
export async function packageVersion(place: Workspace, name: string): Promise<string | undefined> {
  const args = ['-W', '-f', '${db:Status-Status} ${Version}', '--', name]
  const { stdout } = await place.run({ command: 'dpkg-query', args })
  return /^installed (\S+)/.exec(stdout)?.[1]
}
