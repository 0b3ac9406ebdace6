import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { loadRules } from '../../policy/index.ts'
import { decider, rule, workspaceOf } from '../policy/support.ts'
import { startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { measure, timed } from './measure.ts'

const OWN = [
  (n) => rule('deny', 'write', `context.path like "generated-${n}/*"`),
  (n) => rule('ask', 'shell', `context.command like "deploy-${n} *"`),
  (n) => rule('allow', 'fetch', `context.host == "docs-${n}.example"`),
]
const rulesOf = (count) => Array.from({ length: count }, (_, n) => OWN[n % 3](n)).join('\n')

function projectOf(count) {
  const names = Array.from({ length: count }, (_, n) => `src/${n % 200}/${n}.ts`)
  const made = workspaceOf(Object.fromEntries(names.map((name) => [name, name])))
  onTestFinished(made.remove)
  repository({}, made.folder)
  return made.files
}

/** A `#` in the call stands for the run's number. Answers are remembered, but for each person. */
function timeCall(name, options, { decision }, call, effect) {
  return measure(name, { unit: 'ms', ...options }, async (run) => {
    let decided
    const [numbered, person] = [call.replaceAll('#', run), options.afresh ? name + run : '']
    const ms = await timed(async () => (decided = await decision(numbered, { person })))
    expect(decided.effect).toBe(effect)
    return ms
  })
}

test('a decision, once loaded', async () => {
  const files = projectOf(100)
  const usual = await decider(rulesOf(50), files)
  await usual.decision('ls')
  for (const [call, effect] of [
    ['read src/#/#.ts', 'allow'],
    ['write src/#/#.ts', 'allow'],
    ['fetch docs-2.example/#', 'allow'],
    ['mcp tracker/tool-#', 'ask'],
    ['git log -#', 'allow'],
    ['npm test a#', 'ask'],
    ['cat src/#.ts | grep a# | head', 'allow'],
    ['bash -c "cd src && make a#"', 'ask'],
  ]) {
    const options = { runs: 101, goal: '2' }
    await timeCall(`A decision, 50 rules: ${call}`, options, usual, call, effect)
    await timeCall('  with no answer remembered', { ...options, afresh: true }, usual, call, effect)
  }

  await measure('Loading 1,000 rules', { unit: 'ms', runs: 3 }, () =>
    timed(() => loadRules(rulesOf(1000))),
  )
  const most = await decider(rulesOf(1000), files)
  await timeCall(
    'A decision, 1,000 rules: git status',
    { runs: 51, afresh: true },
    most,
    'git status',
    'allow',
  )
})

test.for([100, 20_000])('decisions that list files, %i files', async (count) => {
  const usual = await decider(rulesOf(50), projectOf(count))
  for (const call of ['git diff', 'grep -rn a src']) {
    await timeCall(
      `A decision, ${count.toLocaleString('en')} files: ${call}`,
      {},
      usual,
      call,
      'allow',
    )
  }
})

test('the first decisions of a gateway', async () => {
  const runs = []
  for (let run = 0; run < 3; run++) {
    const gateway = await startGateway()
    const memory = async () => {
      await sleep(10_000)
      const status = readFileSync(`/proc/${gateway.process.pid}/status`, 'utf8')
      return /VmRSS:\s+(\d+)/.exec(status)[1] / 1024
    }
    const decide = (capability, subject) =>
      timed(() => gateway.json('/api/policy/test', { capability, subject }))
    await gateway.json('/api/policy')
    const idle = await memory()
    const read = await decide('read', 'a.ts')
    const withCedar = await memory()
    const shell = await decide('shell', 'ls -la')
    runs.push([
      ['The first decision over HTTP, which loads Cedar', 'ms', read],
      ['The first on a command, which loads tree-sitter', 'ms', shell],
      ['Memory that Cedar adds', 'MiB', withCedar - idle],
      ['Memory that both add', 'MiB', (await memory()) - idle],
    ])
    await gateway.stop()
  }
  for (const [at, [name, unit]] of runs[0].entries()) {
    await measure(name, { unit, runs: runs.length }, (run) => runs[run][at][2])
  }
})
