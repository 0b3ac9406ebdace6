import { AgentError, findProgram, type Agent, type Workspace } from '../../gateway/api.ts'
import type { Profile } from './contract.ts'

export function agentOf(profile: Profile): Agent {
  const { name, label, config, install, lacks } = profile
  // A process is only ever given a dialect after `program`. Its driver knows what that found.
  const dialects = new WeakMap<Workspace, Agent['dialect']>()

  function find(): string {
    const command = findProgram(profile.command)
    const cure = lacks ? ` Set ${lacks}.` : ''
    if (!command) {
      const cause = `${label} is not installed: \`${profile.command}\` was not found.`
      throw new AgentError('missing', `${cause} ${install}${cure}`)
    }
    if (lacks) throw new AgentError('signed_out', `${label} is not set up.${cure}`)
    return command
  }

  return {
    name,
    label,
    config,
    check: async () => find(),
    async program(workspace) {
      const command = find()
      const [driver, { dialectOf }] = await Promise.all([profile.driver(), import('./dialect.ts')])
      dialects.set(workspace, (peer) => dialectOf(label, driver, peer))
      return { command, ...(await driver.prepare(workspace)) }
    },
    dialect(peer) {
      const dialect = dialects.get(peer.workspace)
      if (dialect) return dialect(peer)
      throw new AgentError('failed', `${label} has not been set up to ask, so it may not run.`)
    },
  }
}
