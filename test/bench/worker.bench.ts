import { test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { eventually, newSite, startWorker, WRITES } from '../worker/support.ts'
import { measure } from './measure.ts'

const REPOS = 50
const POLLS = 5
const github = useForge('github')

test('the worker on 50 repositories', async () => {
  const { server } = github
  const sites = await Array.fromAsync({ length: REPOS }, () => newSite(github))
  const gateway = await startWorker(github, sites, { common: { pollSeconds: 1 } })
  const polls = ({ path }) =>
    server.requests.filter((each) => each.path === `/repos/${path}/issues`).length
  async function pass(count) {
    const until = polls(sites.at(-1)) + count
    await eventually(() => polls(sites.at(-1)) >= until || Promise.reject(new Error('No poll')))
  }

  await gateway.job(await sites[0].issue(WRITES), { state: 'review' })
  // GitHub works out whether a new pull request can be merged only after it has been asked.
  await pass(4)
  const credits = async () => (await gateway.json('/api/usage')).days.at(-1).credits
  const what = `Worker: ${POLLS} polls of ${REPOS} quiet repositories, one pull open`
  for (const [unit, read] of [
    ['of quota', () => server.quota.used],
    ['credits', credits],
  ]) {
    await measure(what, { unit, runs: 1, goal: '0' }, async () => {
      const before = await read()
      await pass(POLLS)
      return (await read()) - before
    })
  }

  const starts = { unit: 'polls', runs: 5, goal: '1' }
  await measure('Worker: from a label to the start of its work', starts, async (run) => {
    const site = sites[1 + run * 10]
    const [issue, before] = [await site.issue(WRITES), polls(site)]
    await gateway.job(issue, { state: 'review' }, site)
    // Its first step is to look for another worker's claim.
    const first = server.requests.findIndex(({ path }) =>
      path.endsWith(`${site.path}/issues/1/comments`),
    )
    const until = server.requests.slice(0, first)
    return until.filter(({ path }) => path === `/repos/${site.path}/issues`).length - before
  })
})
