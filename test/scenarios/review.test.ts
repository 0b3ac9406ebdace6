import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { expect, test } from 'vitest'
import { scratch } from '../support/gateway.ts'
import { chatOn, sh, workspaceFolders } from '../support/puppet.ts'

function reviewOf({ client, id }) {
  const get = (rest) => client.call(`GET /api/chats/${id}/review${rest}`)
  return { get, patch: ({ before, after }) => get(`/patch?before=${before}&after=${after}`) }
}

test('a review has the whole change or a turn’s, whatever the files are', async () => {
  const chat = await chatOn(scratch({ a: 'one\r\n', old: 'same\n', gone: 'x\n' }))
  const { get, patch } = reviewOf(chat)
  expect(await get('')).toMatchObject({ files: [], turns: [] })
  await sh(chat, String.raw`printf 'two\r\n' >a; mv old new; rm gone`)
  await sh(chat, 'true')
  await sh(
    chat,
    String.raw`printf '\0' >bin; echo odd >"$(printf './-a\nb\351')"; ln -s /no/where link; mkfifo pipe; seq 900000 >long`,
  )

  const { files, turns } = await get('')
  expect(turns.map(({ number }) => number)).toEqual([3, 1])
  const shown = {}
  for (const file of files) shown[file.path] = await patch(file)
  expect(shown).toMatchObject({
    '-a⟨U+000A⟩b\ufffd': { patch: '@@ -0,0 +1 @@\n+odd' },
    a: { patch: '@@ -1 +1 @@\n-one\n+two', cut: false },
    bin: { binary: true },
    gone: { patch: '@@ -1 +0,0 @@\n-x' },
    link: { patch: expect.stringContaining('+/no/where') },
    long: { cut: true },
    new: { patch: '' },
  })
  expect((await get('?turn=1')).files.map(({ path }) => path)).toEqual(['a', 'gone', 'new'])
  expect(await get('?turn=9')).toMatchObject({ status: 404 })
  expect(await get('?turn=x')).toMatchObject({ status: 400 })
  for (const before of ['../a', '--output=x', 'HEAD'])
    expect(await patch({ before, after: '' })).toMatchObject({ status: 400 })
})

test('the whole change outlasts the pruning of old checkpoints, in a fork too', async () => {
  const chat = await chatOn(scratch({ a: 'first\n' }))
  for (const word of ['second', 'third', 'fourth', 'fifth']) await sh(chat, `echo ${word} >a`)
  // Rather than take a thousand, list as many in the keeper's notes.
  const note = join(workspaceFolders(chat.client)[0], '../checkpoints/git/notes/history')
  await chat.receipt(4)
  const history = deserialize(readFileSync(note))
  history.ids.push(...Array(1000).fill(history.ids.at(-1)))
  writeFileSync(note, serialize(history))
  await sh(chat, 'echo last >a')

  expect((await reviewOf(chat).get('?turn=2')).error).toContain('no longer kept')
  await chat.command('/diff')
  expect(chat.items('diff')[0].diffs).toEqual([{ path: 'a', patch: '@@ -1 +1 @@\n-first\n+last' }])
  const { get, patch } = reviewOf(await chat.goTo('/fork'))
  expect((await patch((await get('')).files[0])).patch).toBe('@@ -1 +1 @@\n-first\n+last')
})
