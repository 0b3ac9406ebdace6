import { describe, expect, test } from 'vitest'
import { Answer } from '../stand-ins/forge/server.ts'
import { useForge } from '../support/forges.ts'

const github = useForge('github')
const gitlab = useForge('gitlab')
const failureOf = (call) => call.then(() => expect.unreachable()).catch((error) => error)

test('50 quiet repositories cost no quota, and a new label shows at the next look', async () => {
  const { server } = github
  const kept = Array.from({ length: 50 }, (_, n) =>
    server.newRepository(`acme/quiet-${n}`, { bot: 'write' }),
  )
  const client = github.client()
  const look = () =>
    Promise.all(
      kept.map(async ({ path }) => (await client.repo(path)).issues.list({ label: 'postern' })),
    )
  await look()
  const [used, asked] = [server.quota.used, server.requests.length]
  await look()
  expect([server.quota.used - used, server.requests.length - asked]).toEqual([0, 50])
  kept[7].open('issue', 'owner', { title: 'New', labels: ['postern'] })
  expect((await look()).flat()).toMatchObject([{ title: 'New' }])
  expect([server.quota.used - used, server.mostAtOnce]).toEqual([1, 1])
})

describe.each([github, gitlab])('$name', (forge) => {
  test('writes are a second apart, and a short wait is sat out', async () => {
    const { path, owner } = await forge.newRepo()
    const [repo, issue] = [await forge.client().repo(path), await owner.fileIssue({ title: 'One' })]
    forge.server.throttle(2)
    await Promise.all([repo.comments.add(issue, 'First'), repo.comments.add(issue, 'Second')])
    const [refused, first, second] = forge.server.requests.slice(-3)
    expect(first.at - refused.at).toBeGreaterThanOrEqual(2000)
    expect(second.at - first.at).toBeGreaterThanOrEqual(1000)
    expect((await repo.comments.list(issue)).map(({ text }) => text)).toEqual(['First', 'Second'])
  })

  test.each([
    ['that names its end', 120, 120],
    ['that names none', 0, 60],
  ])('after a limit %s, nothing is sent', async (_, named, seconds) => {
    const { account } = forge.client()
    forge.server.throttle(named)
    const error = await failureOf(account.me())
    const asked = forge.server.requests.length
    expect(error.reason).toBe('wait')
    expect(error.retryAt - forge.server.requests.at(-1).at).toBeGreaterThanOrEqual(seconds * 1000)
    expect(await failureOf(account.me())).toMatchObject({ reason: 'wait', retryAt: error.retryAt })
    expect(forge.server.requests).toHaveLength(asked)
  })

  test('a quota that is used up is not overdrawn', async ({ onTestFinished }) => {
    const { quota, requests } = forge.server
    onTestFinished(() => void (quota.limit = 5000))
    quota.limit = quota.used + 1
    const { account } = forge.client()
    await account.me()
    expect((await failureOf(account.me())).reason).toBe('wait')
    expect(requests.at(-1).status).toBe(200)
    const { reason, retryAt } = await failureOf(forge.client().account.me())
    expect([reason, retryAt >= quota.resetAt]).toEqual(['wait', true])
  })

  test('a fault, a page that is no JSON and a redirected write are no success', async () => {
    const repo = await forge.client().repo((await forge.newRepo()).path)
    const moved = new Answer(301, {}, { location: '/user' })
    forge.server.interruptions.push(
      new Answer(502, 'Bad gateway'),
      new Answer(200, '<html>'),
      moved,
    )
    expect((await failureOf(repo.about())).reason).toBe('unreachable')
    expect((await failureOf(repo.about())).message).toMatch(/does not answer as/)
    expect((await failureOf(repo.pulls.close(1))).message).toMatch(/has moved/)
  })
})
