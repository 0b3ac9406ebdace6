import * as fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stateOf, workspaceOf } from './support.ts'

// As bytes. Few enough that operations meet, and each is awkward for something.
const ODD = [
  '-r f',
  '"\\\n',
  '\xff\xfe',
  'caf\xc3\xa9',
  ':(x)*',
  '.GIT',
  '.gitmodules',
  '_',
  'mode',
]
const name = fc.oneof(fc.constantFrom('a', 'b'), fc.constantFrom(...ODD))
const INNER = 'inner'
const path = fc
  .tuple(fc.constantFrom('', '', `${INNER}/`), fc.array(name, { minLength: 1, maxLength: 3 }))
  .map(([top, names]) => top + names.join('/'))
const content = fc.oneof(
  fc.constantFrom('', 'a\r\nb\r\n', 'a\r\n$Id$\n', 'no end', 'line\n'.repeat(20)),
  fc.uint8Array({ maxLength: 50 }),
)
const ATTRIBUTES = ['* text eol=crlf', '* text=auto eol=lf ident', '* filter=shout -diff']
const details = fc.record({
  path,
  /** Which of the things that exist it acts on. */
  pick: fc.nat(),
  content,
  mode: fc.constantFrom(0o600, 0o444, 0o755, 0o664, 0o700, 0o2775, 0o4711),
})
const KINDS = 'write write write append folder link chmod move swap attributes remove'.split(' ')
// A checkpoint costs far more than an operation, so each turn has every kind, in a random order.
const length = { minLength: KINDS.length, maxLength: KINDS.length }
const operations = fc
  .tuple(fc.shuffledSubarray(KINDS, length), fc.array(details, length))
  .map(([kinds, list]) => list.map((each, place) => ({ ...each, kind: kinds[place] })))

function perform(ws, { kind, path, pick, content, mode }) {
  const at = (each) => Buffer.from(`${ws.folder}/${each}`, 'latin1')
  const statsOf = (each) => fs.lstatSync(at(each), { throwIfNoEntry: false })
  const remove = (each) =>
    statsOf(each)?.isSymbolicLink()
      ? fs.unlinkSync(at(each))
      : fs.rmSync(at(each), { recursive: true, force: true })
  const makeRoom = () => {
    for (const { index } of path.matchAll(/\//g)) {
      const folder = path.slice(0, index)
      if (statsOf(folder)?.isDirectory()) continue
      if (statsOf(folder)) fs.unlinkSync(at(folder))
      fs.mkdirSync(at(folder))
    }
    remove(path)
    return at(path)
  }
  const existing = Object.keys(ws.files()).filter((each) => each !== INNER)
  const old = existing[pick % existing.length]
  const stats = old && statsOf(old)
  const apart = !`${path}/`.startsWith(`${old}/`) && !old?.startsWith(`${path}/`)

  if (kind === 'write') fs.writeFileSync(makeRoom(), content)
  if (kind === 'folder') fs.mkdirSync(makeRoom())
  if (kind === 'link') fs.symlinkSync(Buffer.from(old ?? 'nowhere', 'latin1'), makeRoom())
  if (kind === 'attributes') {
    const file = path.startsWith(INNER) ? `${INNER}/.gitattributes` : '.gitattributes'
    perform(ws, { kind: 'write', path: file, content: ATTRIBUTES[pick % ATTRIBUTES.length] })
  }
  if (!stats) return
  if (kind === 'swap')
    perform(ws, { kind: 'write', path: stats.isDirectory() ? old : `${old}/a`, content })
  if (kind === 'append' && stats.isFile() && stats.mode & 0o200) fs.appendFileSync(at(old), content)
  if (kind === 'chmod' && !stats.isSymbolicLink())
    fs.chmodSync(at(old), stats.isDirectory() ? mode | 0o700 : mode)
  if (kind === 'move' && apart) fs.renameSync(at(old), makeRoom())
  if (kind === 'remove') remove(old)
}

const RUNS = { seed: 5, numRuns: Number(process.env.RUNS ?? 5), endOnFailure: true }

/** A repository with another in it, both set up to alter what git stores. */
async function awkwardWorkspace() {
  const ws = await workspaceOf()
  await ws.sh(`git init -q ${INNER}; for repository in . ${INNER}; do
      git -C $repository config core.autocrlf true
      git -C $repository config filter.shout.clean 'tr a-z A-Z'
      git -C $repository config filter.shout.smudge 'tr a-z A-Z'
    done`)
  return ws
}

async function turnOf(ws, from, list) {
  for (const each of list) perform(ws, each)
  return { from, to: await ws.take() }
}

// In both, each run begins where the last one ended.
test('undo gives back the same bytes and modes, and so does undoing the undo', async () => {
  const ws = await awkwardWorkspace()
  const repositories = () => ['.', INNER].map((each) => stateOf(`${ws.folder}/${each}/.git`))
  const untouched = repositories()
  let latest = await ws.take()
  const property = fc.asyncProperty(operations, operations, async (one, other) => {
    const began = ws.files()
    const first = await turnOf(ws, latest, one)
    const second = await turnOf(ws, first.to, other)
    const ended = ws.files()
    const undo = await ws.revert(second, first)
    expect(ws.files()).toEqual(began)
    expect(undo).toMatchObject({ before: second.to, after: first.from, kept: [] })
    latest = (await ws.redo(undo)).after
    expect(latest).toBe(second.to)
    expect(ws.files()).toEqual(ended)
  })
  await fc.assert(property, RUNS)
  expect(repositories()).toEqual(untouched)
})

test('whatever is done by hand since, a file written by hand stays, and the undo can be undone', async () => {
  const ws = await awkwardWorkspace()
  let latest = await ws.take()
  const property = fc.asyncProperty(operations, operations, path, async (agent, hand, path) => {
    const turn = await turnOf(ws, latest, agent)
    const content = `by hand after ${turn.from} ${turn.to}`
    for (const each of [...hand, { kind: 'write', path, content }]) perform(ws, each)
    const edited = ws.files()
    const undo = await ws.revert(turn)
    expect(Object.values(ws.files()).join()).toContain(content)
    latest = (await ws.redo(undo)).after
    expect(ws.files()).toEqual(edited)
  })
  await fc.assert(property, RUNS)
})
