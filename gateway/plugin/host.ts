import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Audit } from '../access/audit.ts'
import type { Devices } from '../access/devices.ts'
import type { Invites } from '../access/invites.ts'
import type { Spare } from '../agent/spare.ts'
import { tellOwners, type OwnerParts } from '../delivery/owners.ts'
import { explaining } from '../errors.ts'
import { forgeDesk, type ForgeParts } from '../forge/desk.ts'
import type { Address } from '../http/address.ts'
import type { HttpServer } from '../http/server.ts'
import { outboundFetch } from '../outbound.ts'
import type { Settings } from '../settings/settings.ts'
import type { Steps } from '../setup/steps.ts'
import { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { workDesk } from '../work/desk.ts'
import type { Confinement } from '../workspace/confine/confinement.ts'
import type { Storage } from '../workspace/storage.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import { takeCensus, type Census, type CensusParts } from './census.ts'
import type { Host } from './contract.ts'
import { services, type ServiceParts } from './services.ts'

export interface HostParts extends CensusParts, OwnerParts, ServiceParts, ForgeParts {
  address: Address
  audit: Audit
  confinement: Confinement
  devices: Devices
  http: HttpServer
  invites: Invites
  settings: Settings
  spare: Spare
  state: StateFolder
  steps: Steps
  storage: Storage
  workspaces: Workspaces
}

/** The members of a host that follow the plugin's own life. */
export type Life = Pick<Host, 'log' | 'signal' | 'serving' | 'add' | 'items' | 'report' | 'problem'>

/** What one run of a plugin is given. */
export function hostFor(
  name: string,
  life: Life,
  parts: HostParts,
  problems: () => string[],
  health: () => Census['plugins'],
): Host {
  const { agents, audit, confinement, invites, people, runners, settings, spare, state, steps } =
    parts
  const tables = join(state.data, `plugin-${name}.db`)
  return {
    ...life,
    ...services(parts, life.signal),
    work: workDesk(parts),
    forges: forgeDesk(parts, workDesk(parts)),
    fetch: outboundFetch,
    mask: (text) => settings.secrets.blot(settings.secrets.mask(text)),
    audit: (event, by, details) => audit.record(`${name}.${event}`, by, details),
    save: (changes) => settings.save(name, changes),
    isFixed: (key) => settings.isFromEnvironment(name, key),
    database(migrations) {
      const db = explaining(() => new Database(tables, migrations))
      life.signal.addEventListener('abort', () => db.close())
      return db
    },
    hasDatabase: () => existsSync(tables),
    toolsFolder() {
      mkdirSync(join(state.tools, name), { recursive: true })
      return join(state.tools, name)
    },
    backstage: () => parts.workspaces.backstage(),
    installer: () => parts.workspaces.installer(),
    granted: (folder) => parts.workspaces.granted(folder),
    asOperator: (script) => parts.operator.spawn('/', script),
    ports: ({ id }) => parts.workspaces.ports(id),
    status: async () => ({
      agent: agents.find(agents.defaultName)?.label ?? agents.defaultName,
      ready: !(await agents.problem()),
      confinement: confinement.name,
      problems: [await agents.problem(), parts.storage.problem(), ...problems()].flatMap(
        (each) => each ?? [],
      ),
    }),
    census: () => takeCensus(parts, health()),
    agents: {
      checks: parts.workspaces.checks,
      confined: confinement.name !== 'none',
      defaultName: () => agents.defaultName,
      startIdle: (agent) => agents.startIdle(agent),
      async changed() {
        agents.forgetReadiness()
        await life.serving
        await runners.renew()
        spare.refresh()
      },
    },
    address: {
      local: () => parts.http.addressBy('127.0.0.1'),
      outside: () => parts.address.outside()[0]?.origin,
      publish: (url, visitorHeader) => parts.address.publish(url, visitorHeader),
      save: (publicUrl) => settings.save(undefined, { publicUrl }),
    },
    devices: {
      all: () => parts.devices.all(),
      require: (request) => parts.http.gate.require(request),
      onSignOut: (...watch) => parts.http.onSignOut(...watch),
    },
    people: {
      identify: (author) => people.identify(author),
      admitUnattended: (what) => people.admitUnattended(what),
    },
    owners: {
      on: (channel) => people.ownersOn(channel),
      invite: () => invites.forOwner(),
      tell: (text, file) => tellOwners(parts, text, file),
    },
    setup: { steps: () => steps.all(), act: (...request) => steps.act(...request) },
  }
}
