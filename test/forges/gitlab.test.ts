import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { forgeContract } from './contract.ts'
import { pullScenario } from './pulls.ts'

const forge = useForge('gitlab')
forgeContract(forge)
pullScenario(forge)

test('a pipeline for merged results counts for the head that it merged, and no later one', async () => {
  const { path, owner } = await forge.newRepo()
  const [repo, kept] = [await forge.client().repo(path), forge.server.repositories.get(path)]
  const head = await owner.push('topic', { 'a.txt': 'A\n' })
  const pull = await repo.pulls.create({ title: 'A', text: '', branch: 'topic', base: 'main' })
  const sha = kept.git('commit-tree', '-p', 'main', '-p', head, '-m', 'Trial', `${head}^{tree}`)
  kept.find(pull).pipeline = { sha }
  await owner.setCheck(sha, { name: 'build', state: 'failed' })
  expect(await repo.checks.list(head)).toMatchObject([{ name: 'build', state: 'failed' }])
  expect(await repo.checks.list(await owner.push('topic', { 'a.txt': 'B\n' }))).toEqual([])
})
