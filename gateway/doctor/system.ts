import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { messageOf } from '../errors.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Projects } from '../project/projects.ts'
import type { Check, Finding } from '../setup/contract.ts'
import type { Database } from '../store/database.ts'
import { size } from '../text.ts'
import type { Storage } from '../workspace/storage.ts'

const CONNECT_MS = 5000

export interface SystemParts {
  db: Database
  storage: Storage
  projects: Projects
  furnisher: Furnisher
  /** What is wrong with the settings or the plugins. */
  problems(): string[]
}

export function systemChecks(parts: SystemParts): Check[] {
  return [
    { name: 'Settings and plugins', run: async () => checkPlugins(parts) },
    { name: 'Storage', run: async () => checkStorage(parts) },
    { name: 'Projects', run: () => checkProjects(parts) },
    { name: 'Proxy', run: checkProxy },
  ]
}

function checkPlugins(parts: SystemParts): Finding {
  const problems = parts.problems()
  if (!problems.length)
    return { state: 'ok', text: 'The settings are valid, and no plugin has failed.' }
  const fix = 'Change that on the set-up page, in config.json or in the environment.'
  return { state: 'failed', text: problems.join(' '), fix }
}

function checkStorage({ db, storage }: SystemParts): Finding {
  const damage = db.one<{ quick_check: string }>('PRAGMA quick_check(1)').quick_check
  if (damage !== 'ok') {
    const fix = 'Restore a backup: see docs/command-line.md.'
    return { state: 'failed', text: `The database is damaged (${damage}).`, fix }
  }
  const problem = storage.problem()
  if (problem)
    return { state: 'note', text: problem, fix: 'Free some space, or lower reclaimDays.' }
  const { used, total } = storage.volume()
  return {
    state: 'ok',
    text: `The database is sound, and ${size(used)} of ${size(total)} is in use.`,
  }
}

async function checkProjects({ projects, furnisher }: SystemParts): Promise<Finding> {
  const all = projects.all()
  if (!all.length)
    return { state: 'note', text: 'There are none.', fix: 'Add one on the set-up page.' }
  try {
    for (const project of all) await furnisher.verify(project)
    return { state: 'ok', text: `${all.map(({ name }) => name).join(', ')} can be read.` }
  } catch (error) {
    return {
      state: 'failed',
      text: messageOf(error),
      fix: 'Mend that, or name another project on the set-up page or in POSTERN_PROJECT.',
    }
  }
}

async function checkProxy(): Promise<Finding> {
  const { HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy, NODE_EXTRA_CA_CERTS } = process.env
  if (NODE_EXTRA_CA_CERTS && !existsSync(NODE_EXTRA_CA_CERTS)) {
    const text = `NODE_EXTRA_CA_CERTS names ${NODE_EXTRA_CA_CERTS}, which is not there.`
    return { state: 'failed', text, fix: "Point it at the proxy's certificate, or unset it." }
  }
  const proxy = URL.parse(https_proxy || HTTPS_PROXY || http_proxy || HTTP_PROXY || '')
  if (!proxy) return { state: 'ok', text: 'None is set, so connections are made directly.' }
  const port = Number(proxy.port) || (proxy.protocol === 'https:' ? 443 : 80)
  const socket = connect(port, proxy.hostname.replace(/^\[|\]$/g, ''))
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) })
    return { state: 'ok', text: `${proxy.host} takes connections.` }
  } catch (error) {
    const text = `${proxy.host} cannot be reached (${messageOf(error)}).`
    return { state: 'failed', text, fix: 'Start the proxy, or correct HTTPS_PROXY and HTTP_PROXY.' }
  } finally {
    socket.destroy()
  }
}
