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

test.each(['classic', 'fine-grained'])(
  'to a %s token, a workflow’s later run replaces an earlier one for the same event',
  async (kind) => {
    const [{ token }, { path, owner }] = [await forge.spareToken(), await forge.newRepo()]
    if (kind !== 'classic') forge.server.fineGrained.add(token)
    const repo = await forge.client(token).repo(path)
    const commit = await repo.branches.head('main')
    const states = async () => (await repo.checks.list(commit)).map(({ state }) => state).sort()
    await owner.setCheck(commit, { name: 'title', state: 'failed', log: '' })
    await owner.setCheck(commit, { name: 'title', state: 'passed', log: '' })
    expect(await states()).toEqual(['passed'])
    await owner.setCheck(commit, { name: 'title', state: 'failed', log: '', event: 'push' })
    expect(await states()).toEqual(['failed', 'passed'])
  },
)

test('a log comes without secrets, from a host that has no say on the token', async (context) => {
  const { path, owner } = await forge.newRepo()
  const repo = await forge.client().repo(path)
  const commit = await repo.branches.head('main')
  const log = `TOKEN=${forge.tokens.bot}`
  await owner.setCheck(commit, { name: 'build', state: 'failed', summary: 'Broken', log })
  const [check] = await repo.checks.list(commit)
  expect(await repo.checks.output(commit, check)).toBe('Broken\n\nTOKEN=[secret]')
  context.onTestFinished(() => void (forge.server.storage.status = 200))
  for (const status of [401, 429]) {
    forge.server.storage.status = status
    expect(await repo.checks.output(commit, check)).toBe('Broken')
  }
})

test('an issue that was transferred has gone', async () => {
  const [here, there] = [await forge.newRepo(), await forge.newRepo()]
  const issue = await here.owner.fileIssue({ title: 'Moved' })
  for (const title of ['Other', 'Moved']) await there.owner.fileIssue({ title })
  forge.server.repositories.get(here.path).find(issue).movedTo = `/repos/${there.path}/issues/2`
  const repo = await forge.client().repo(here.path)
  await expect(repo.issues.get(issue.number)).rejects.toMatchObject({ reason: 'gone' })
})

test('an edited review names its editor, and a deleted version vouches for nothing', async () => {
  const { path, owner, writer } = await forge.newRepo()
  const [repo, kept] = [await forge.client().repo(path), forge.server.repositories.get(path)]
  await owner.push('topic', { 'a.txt': 'A\n' })
  const pull = await repo.pulls.create({ title: 'A', text: '', branch: 'topic', base: 'main' })
  await owner.review(pull.number, { text: 'Mine' })
  await writer.editComment((await repo.comments.list(pull))[0].id, 'Theirs')
  expect(await repo.comments.list(pull)).toMatchObject([{ text: 'Theirs', editors: ['writer'] }])

  const issue = await owner.fileIssue({ title: 'A', text: 'First' })
  await owner.editIssue(issue.number, { text: 'Second' })
  await owner.label(issue, 'postern')
  await writer.editIssue(issue.number, { text: 'Third' })
  const [second, , third] = kept.find(issue).events
  second.deletedAt = third.at += 2000
  expect((await repo.issues.labelling(issue.number, 'postern')).editors).toEqual(['(deleted)'])
})
