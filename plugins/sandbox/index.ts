// What `postern doctor` should know about Docker Sandboxes.
import { z } from 'zod'
import { definePlugin, type Finding, type Workspace } from '../../gateway/api.ts'

/** Each says who the caller is, and answers 401 to a caller who is nobody. */
const FORGE_PROBES = ['https://api.github.com/user', 'https://gitlab.com/api/v4/user']

export default definePlugin({
  name: 'sandbox',
  settings: z.object({
    name: z.string().optional(),
    forgeProbes: z.array(z.url({ protocol: /^https?$/ })).default(FORGE_PROBES),
  }),
  variables: { name: 'SANDBOX_NAME' },
  setup(host, { name, forgeProbes }) {
    if (!name) return
    host.add('check', {
      name: 'Forge credentials',
      run: () => checkForges(host.agents.checks, forgeProbes),
    })
    host.add('check', {
      name: 'Package registries',
      run: async () => ({
        state: 'note',
        text: 'The kit allows none, so installs in a workspace depend on your sbx preset.',
        fix: `If one is blocked, run this on the host: sbx policy allow network --sandbox ${name} <host>`,
      }),
    })
  },
})

/** The sandbox's proxy adds a stored credential to any process's request, an agent's included. */
async function checkForges(workspace: Workspace, probes: string[]): Promise<Finding> {
  const answers = await Promise.all(
    probes.map(async (url) => {
      const quiet = ['-s', '-m', '15', '-o', '/dev/null', '-w', '%{http_code}']
      const args = [...quiet, '-H', 'Authorization: Bearer proxy-managed', url]
      return {
        host: new URL(url).host,
        status: (await workspace.run({ command: 'curl', args })).stdout,
      }
    }),
  )
  const lent = answers.filter(({ status }) => status === '200').map(({ host }) => host)
  if (!lent.length) {
    const seen = answers.map(
      ({ host, status }) => `${host}: ${status === '000' ? 'no answer' : status}`,
    )
    return { state: 'ok', text: `A workspace is lent none (${seen.join(', ')}).` }
  }
  return {
    state: 'failed',
    text: `The sandbox's proxy signs a workspace's requests to ${lent.join(' and ')}, so any approved command can act as you there.`,
    fix: 'On the host, find the secret with `sbx secret ls`, remove it, and create the sandbox again.',
  }
}
