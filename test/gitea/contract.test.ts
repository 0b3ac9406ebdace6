import { expect, test } from 'vitest'
import { forgeContract } from '../forges/contract.ts'
import { pullScenario } from '../forges/pulls.ts'
import { useForge } from '../support/forges.ts'

const forge = useForge('gitea')
forgeContract(forge)
pullScenario(forge)

test('only an administrator is told what others may do', async () => {
  const repo = await forge.client(forge.tokens.writer).repo((await forge.newRepo()).path)
  await expect(repo.permission('owner')).rejects.toMatchObject({ reason: 'forbidden' })
})
