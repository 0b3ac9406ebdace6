import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { forgeContract } from './contract.ts'
import { pullScenario } from './pulls.ts'

const forge = useForge('github')
forgeContract(forge)
pullScenario(forge)

test('a fine-grained token reads the checks of Actions as jobs', async () => {
  const [{ token }, { path, owner }] = [await forge.spareToken(), await forge.newRepo()]
  forge.server.fineGrained.add(token)
  const repo = await forge.client(token).repo(path)
  const commit = await repo.branches.head('main')
  await owner.setCheck(commit, { name: 'build', state: 'failed', log: 'No such file' })
  const checks = await repo.checks.list(commit)
  expect(checks).toMatchObject([{ name: 'build', state: 'failed' }])
  expect(await repo.checks.output(commit, checks[0])).toBe('No such file')
})
