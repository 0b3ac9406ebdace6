import { expect, onTestFinished, test } from 'vitest'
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

test('a thumbs-up counts where an unedited note is put down to the ghost user', async () => {
  const { path, owner, writer } = await forge.newRepo()
  forge.server.editorOfUnedited = 'ghost'
  onTestFinished(() => (forge.server.editorOfUnedited = null))
  const issue = await owner.fileIssue({ title: 'A', text: '' })
  const id = await writer.comment(issue, 'A wish')
  forge.server.repositories.get(path).findComment(id).createdAt -= 5000
  await owner.react(id)
  const repo = await forge.client().repo(path)
  expect(await repo.comments.list(issue)).toMatchObject([{ editors: [], thumbsUp: ['owner'] }])
})
