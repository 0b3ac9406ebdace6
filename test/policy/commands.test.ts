import { spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { decide, loadRules } from '../../policy/index.ts'
import { readWord, spell } from '../../policy/shell/words.ts'
import { need } from '../support/shared.ts'
import { groups, USER_RULES } from './commands.ts'
import { CONFIG, project, seed, situation } from './support.ts'

const { files, folder, remove } = project()
afterAll(remove)

const [bundled, own] = [await loadRules(''), await loadRules(USER_RULES)]
const settings = [
  [bundled, 'edits'],
  [bundled, 'auto'],
  [own, 'auto'],
]

function decideOn(command, [rules, trust]) {
  const act = { capability: 'shell', command: command.replaceAll('<workspace>', folder) }
  return decide(rules, act, situation(trust), files, [], CONFIG)
}

describe.each(groups)('$name', ({ commands, expected }) => {
  test.each(commands.map((command) => [command.slice(0, 70), command]))(
    '%j',
    async (_, command) => {
      const decisions = await Promise.all(settings.map((setting) => decideOn(command, setting)))
      const reasons = decisions.map(({ reason }) => reason).join('\n')
      expect(decisions.map(({ effect }) => effect).join(' '), reasons).toBe(expected)
      expect(reasons).not.toMatch(/could not be checked/)
    },
  )
})

const short = (commands) => commands.filter((command) => /^[^#\0]{1,100}$/.test(command))
const anyCommand = fc.constantFrom(...short(groups.flatMap(({ commands }) => commands)))

const quoted = (command) => spell([`${command} `])
const change = fc.oneof(
  fc.tuple(fc.constantFrom('; ', ' && ', ' || ', ' | ', '\n', ' & '), anyCommand).map(
    ([operator, next]) =>
      (command) =>
        command + operator + next,
  ),
  fc.constantFrom(
    ...[' 2>/dev/null', ' 2>&1 | head', ' # fine', ' >/dev/null'].map((end) => (one) => one + end),
    ...['ls && ', 'true; ', 'CI=1 ', 'cd . && '].map((start) => (one) => start + one),
    ...['env', 'sudo', 'time', 'timeout 5', 'command', '!'].map(
      (name) => (one) => `${name} ${one}`,
    ),
    (one) => `( ${one}\n)`,
    (one) => `{ ${one}\n}`,
    (one) => `echo "$( ${one}\n)"`,
    (one) => `if true; then ${one}\nfi`,
    (one) => `bash -c ${quoted(one)}`,
    (one) => `eval ${quoted(one)}`,
    (one) => `echo ${quoted(one)} | sh`,
  ),
)

test.each(settings.map((setting, at) => [at, setting]))(
  'appending to a command or wrapping it never turns it into an allow (%i)',
  async (at, setting) => {
    const stopped = groups.filter(({ expected }) => expected.split(' ')[at] !== 'allow')
    // What is added to an unfinished command can finish it.
    const finished = short(stopped.flatMap(({ commands }) => commands)).filter(
      (command) => !/(&&|"unclosed)$/.test(command),
    )
    const changes = fc.array(change, { minLength: 1, maxLength: 3 })
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...finished), changes, async (command, steps) => {
        const changed = steps.reduce((one, step) => step(one), command)
        const { effect, reason } = await decideOn(changed, setting)
        expect(effect, changed).not.toBe('allow')
        expect(reason, changed).not.toMatch(/could not be checked/)
      }),
      { seed, numRuns: Number(process.env.RUNS ?? 400) },
    )
  },
)

test('a word that is taken as plain means to bash what it means here', async (context) => {
  need(spawnSync('bash', ['-c', ':']).status === 0, 'bash is not installed', context)
  const unit = fc.constantFrom(...Array.from(`a'"\\$ {},.~=#!é/|)\n`), "'a b'", '"a b"', '\\\\')
  const source = fc.string({ unit, minLength: 1, maxLength: 7 })
  const words = (await fc.sample(source, { seed, numRuns: 20_000 })).filter(
    (source) => !readWord(source).dynamic && !source.startsWith('~'),
  )
  const input = words.map((source) => `printf '%s\\0' ${source}\n`).join('')
  const printed = spawnSync('bash', { input, encoding: 'utf8' }).stdout.split('\0')
  expect(words.length).toBeGreaterThan(2000)
  expect(words.map((source) => [source, readWord(source).text])).toEqual(
    words.map((source, at) => [source, printed[at]]),
  )
})

test('ripgrep passes over what git ignores, unless a file of its own says otherwise', async (context) => {
  need(spawnSync('rg', ['--version']).status === 0, 'ripgrep is not installed', context)
  const other = project()
  context.onTestFinished(other.remove)
  const act = { capability: 'shell', command: 'rg TOKEN' }
  const effect = async () => (await decide(bundled, act, situation(), other.files, [])).effect
  expect(await effect()).toBe('allow')
  for (const command of ["rg -n a -g '*.ts' -g '!node_modules'", 'rg -l a -t ts']) {
    expect(await decideOn(command, settings[0]), command).toMatchObject({ effect: 'allow' })
  }
  await other.workspace.run({ command: 'tee', args: ['.ignore'] }, { input: '!.env' })
  expect(await effect()).toBe('ask')
})

describe('limits', () => {
  const quotedTimes = (times) => (times ? `eval ${quoted(quotedTimes(times - 1))}` : 'ls')
  test.each([
    ['characters', (n) => `echo ${'a'.repeat(n - 5)}`, 100_000, 100_001, /too long/],
    ['commands', (n) => 'true;'.repeat(n), 2000, 2001, /too many parts/],
    ['a chain', (n) => `${'true && '.repeat(n - 1)}true`, 300, 302, /nested too deeply/],
    ['brackets', (n) => `${'( '.repeat(n)}ls${' )'.repeat(n)}`, 299, 300, /nested too deeply/],
    ['scripts', quotedTimes, 7, 8, /nested too deeply/],
    [
      'folders',
      (n) => Array.from({ length: n }, (_, at) => `cd ${at}`).join(' && '),
      31,
      32,
      /folder too often/,
    ],
  ])('%s: past the limit it asks, even under auto', async (_, make, most, tooMany, why) => {
    expect(await decideOn(make(most), settings[1])).toMatchObject({ effect: 'allow' })
    expect(await decideOn(make(tooMany), settings[1])).toEqual({
      effect: 'ask',
      reason: expect.stringMatching(why),
    })
  })

  test('what was read before a limit can still deny it', async () => {
    const { effect } = await decideOn(`git push; ${'true;'.repeat(2001)}`, settings[2])
    expect(effect).toBe('deny')
  })
})
