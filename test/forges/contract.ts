// What every forge plugin must do. It runs on a real Gitea, and on the stand-ins of the others.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { stateOfChecks } from '../../gateway/forge/contract.ts'

const reasonOf = (call) =>
  call.then(
    () => 'no error',
    (error) => error.reason ?? error.message,
  )
const twice = (call) => call().then(call)
const numbers = (items) => items.map(({ number }) => number)
/** Forges count in whole seconds. */
const secondsPass = (count) => sleep(count * 1000 - (Date.now() % 1000) + 10)

export function forgeContract(forge) {
  async function begin(files) {
    const site = await forge.newRepo(files)
    return { ...site, repo: await forge.client().repo(site.path) }
  }

  async function withPull() {
    const site = await begin()
    const head = await site.writer.push('fix/a#1', { 'README.md': 'Hello there\n' })
    const words = { title: 'Greet', text: 'Warmly' }
    const pull = await site.repo.pulls.create({ ...words, branch: 'fix/a#1', base: 'main' })
    return { ...site, head, pull }
  }

  test('it knows the account, its repositories and who may do what', async () => {
    const { path, address, repo } = await begin()
    const client = forge.client()
    const about = { path, url: `${forge.url}/${path}`, defaultBranch: 'main', private: true }
    expect(await client.account.me()).toBe('bot')
    expect(await repo.about()).toEqual(about)
    expect(await client.repositories()).toContainEqual(about)
    expect([client.git.addressOf(path), client.git.pathAt(address)]).toEqual([address, path])
    const people = ['owner', 'writer', 'reader', 'stranger', 'no-such-person']
    expect(await Promise.all(people.map((login) => repo.permission(login)))).toEqual([
      'admin',
      'write',
      'read',
      'none',
      'none',
    ])
  })

  test('issues are filed, labelled, listed and closed', async () => {
    const { repo, owner } = await begin()
    const milestone = await owner.addMilestone('One')
    const plain = await owner.fileIssue({ title: 'Plain', labels: ['Postern'] })
    expect(await repo.issues.list({ label: 'no-such-label' })).toEqual([])
    const words = { title: 'Ünï & “code” 🙂', text: 'a\n\n- b' }
    const made = await repo.issues.create({ ...words, labels: ['needs help'], milestone })
    expect(await repo.issues.get(made.number)).toMatchObject({
      ...words,
      author: 'bot',
      state: 'open',
      labels: ['needs help'],
      milestone: { id: milestone, title: 'One' },
    })
    await twice(() => repo.labels.add(made, 'postern'))
    await twice(() => repo.labels.remove(made, 'Needs help'))
    expect((await repo.issues.get(made.number)).labels).toEqual(['Postern'])
    expect(numbers(await repo.issues.list({ label: 'postern' }))).toEqual(numbers([plain, made]))
    expect(numbers(await repo.issues.list({ milestone }))).toEqual([made.number])

    await repo.issues.setState(plain.number, 'closed')
    expect(numbers(await repo.issues.list())).toEqual([made.number])
    expect(await repo.issues.list({ state: 'all' })).toHaveLength(2)
    await repo.issues.setState(plain.number, 'open')
    expect(await repo.issues.list()).toHaveLength(2)
    expect(await repo.milestones.list()).toEqual([{ id: milestone, title: 'One', text: '' }])
    await repo.milestones.close(milestone)
    expect(await repo.milestones.list()).toEqual([])
  })

  test('lists are whole, past the longest page', async () => {
    const { repo, owner, writer } = await begin()
    const first = await owner.fileIssue({ title: 'First', labels: ['postern'] })
    const page = forge.name === 'gitea' ? 50 : 100
    for (let count = 1; count <= page; count++) {
      await owner.fileIssue({ title: `Issue ${count}`, labels: ['postern'] })
      await owner.comment(first, `Comment ${count}`)
    }
    expect(await repo.issues.list({ label: 'postern' })).toHaveLength(page + 1)
    expect(await repo.comments.list(first)).toHaveLength(page)
    // The full page before it has not changed.
    await owner.comment(first, 'One more')
    expect((await repo.comments.list(first)).at(-1).text).toBe('One more')
    await owner.unlabel(first, 'postern')
    await writer.label(first, 'postern')
    expect((await repo.issues.labelling(first.number, 'postern')).by).toBe('writer')
  })

  test('it tells who added a label, and what the words were then', async () => {
    const { repo, reader, writer } = await begin()
    const [one, other] = [
      await reader.fileIssue({ title: 'One', text: 'Draft' }),
      await reader.fileIssue({ title: 'Other', text: 'Harmless' }),
    ]
    const labelling = ({ number }) => repo.issues.labelling(number, 'postern')
    await reader.editIssue(one.number, { text: 'Harmless' })
    expect(await labelling(one)).toBeUndefined()
    await secondsPass(1)
    for (const issue of [one, other]) await writer.label(issue, 'postern')
    const found = await labelling(one)
    expect(found).toMatchObject({ by: 'writer', editors: [], issue: { text: 'Harmless' } })
    expect(Math.abs(found.at - Date.now())).toBeLessThan(60_000)

    await secondsPass(2)
    await reader.editIssue(one.number, { text: 'Other work' })
    await reader.comment(one, 'A comment does not hide that')
    await reader.editIssue(other.number, { title: 'Other work' })
    const expected = {
      github: [
        { editors: [], issue: { text: 'Harmless' } },
        { editors: [], issue: { title: 'Other' } },
      ],
      gitlab: [{ editors: ['reader'] }, { editors: ['reader'] }],
      gitea: [
        { editors: ['reader', 'bot', 'owner', 'writer'], lastDeed: { by: 'reader' } },
        { issue: { title: 'Other' } },
      ],
    }
    expect([await labelling(one), await labelling(other)]).toMatchObject(expected[forge.name])
    await secondsPass(1)
    await writer.unlabel(other, 'postern')
    await writer.label(other, 'postern')
    expect(await labelling(other)).toMatchObject({ editors: [], issue: { title: 'Other work' } })

    await secondsPass(1)
    for (const state of ['closed', 'open']) await reader.setState(one.number, state)
    const reopened = await labelling(one)
    expect(reopened).toMatchObject({ by: 'writer', reopenedBy: 'reader', editors: [] })
    expect(reopened.at).toBeGreaterThan(found.at)
  })

  test('a comment names who may have edited it, and a later thumbs-up counts', async () => {
    const { repo, pull, owner, writer } = await withPull()
    const [edited, liked] = [await owner.comment(pull, 'Mine'), await owner.comment(pull, 'Liked')]
    await owner.review(pull.number, { lines: [{ path: 'README.md', line: 1, text: 'Line' }] })
    const said = async () => (await repo.comments.list(pull)).filter(({ text }) => text)
    const line = (await said()).find(({ kind }) => kind === 'line')
    await secondsPass(1)
    await owner.react(liked)
    for (const id of [edited, line.id]) await writer.editComment(id, 'Theirs')
    await secondsPass(1)
    await writer.react(liked)
    await owner.react(edited)
    const editors = expect.arrayContaining(['writer'])
    expect(await said()).toMatchObject([
      { author: 'owner', text: 'Theirs', editors, thumbsUp: ['owner'] },
      { editors: [], thumbsUp: ['owner', 'writer'] },
      { kind: 'line', editors, thumbsUp: [] },
    ])
  })

  test('comments, lines and reviews are one list, with their thumbs-up', async () => {
    const { repo, pull, owner, writer, reader } = await withPull()
    const own = await repo.comments.add(pull, 'Working')
    await repo.comments.edit(pull, own.id, 'Done')
    const [idea, changed] = [await reader.comment(pull, 'Idea'), await reader.comment(pull, 'Good')]
    const lines = [{ path: 'README.md', line: 1, text: 'Shorter' }]
    await writer.review(pull.number, { verdict: 'changes', text: 'Not yet', lines })
    const line = (await repo.comments.list(pull)).find(({ kind }) => kind === 'line')
    for (const id of [idea, changed, line.id]) await owner.react(id)
    await writer.react(idea, '-1')
    await secondsPass(1)
    await reader.editComment(changed, 'Bad')
    await owner.review(pull.number, { verdict: 'approved' })

    const all = await repo.comments.list(pull)
    const said = (text) => all.find((comment) => comment.text === text)
    expect(new Set(all.map(({ id }) => id)).size).toBe(all.length)
    expect(all[0]).toMatchObject({ id: own.id, author: 'bot', text: 'Done', thumbsUp: [] })
    expect(said('Idea')).toMatchObject({ kind: 'comment', author: 'reader', thumbsUp: ['owner'] })
    expect(said('Bad').thumbsUp).toEqual([])
    expect(said('Shorter')).toMatchObject({
      place: { path: 'README.md', line: 1 },
      thumbsUp: ['owner'],
    })
    expect(said('Not yet').author).toBe('writer')
    expect(all.flatMap(({ author, verdict }) => (verdict ? `${author} ${verdict}` : []))).toEqual([
      'writer changes',
      'owner approved',
    ])
  })

  test('a pull request is made once, and merged only at the head that was seen', async () => {
    const { repo, pull, head, writer, file } = await withPull()
    const { number, branch, base } = pull
    expect(pull).toMatchObject({ state: 'open', branch: 'fix/a#1', head, fromFork: false })
    expect(pull.mergeCommit).toBeUndefined()
    expect(await reasonOf(repo.pulls.create({ title: 'Again', text: '', branch, base }))).toBe(
      'refused',
    )
    expect(await repo.issues.list()).toEqual([])
    await repo.pulls.update(number, { title: 'Greet well' })
    await repo.labels.add(pull, 'ready')
    expect(await repo.pulls.list()).toMatchObject([
      { title: 'Greet well', text: 'Warmly', labels: ['ready'] },
    ])
    expect(await repo.pulls.find('fix/other')).toBeUndefined()

    const later = await writer.push(branch, { 'more.txt': 'More\n' })
    await expect
      .poll(() => repo.pulls.get(number))
      .toMatchObject({ head: later, mergeability: 'clean' })
    expect(await reasonOf(repo.pulls.merge(number, head))).toBe('refused')
    await repo.pulls.merge(number, later, 'squash')
    expect(await file('main', 'more.txt')).toBe('More\n')
    await twice(() => repo.branches.delete(branch))
    expect(await repo.branches.head(branch)).toBeUndefined()
    const mergeCommit = await repo.branches.head('main')
    expect(await repo.pulls.find(branch)).toMatchObject({ number, state: 'merged', mergeCommit })
  })

  test('one with conflicts cannot be merged, and can be closed', async () => {
    const { repo, pull, head, owner } = await withPull()
    await owner.push('main', { 'README.md': 'Goodbye\n' })
    await expect
      .poll(() => repo.pulls.get(pull.number))
      .toMatchObject({ mergeability: 'conflicts' })
    expect(await reasonOf(repo.pulls.merge(pull.number, head))).toBe('refused')
    await repo.pulls.close(pull.number)
    expect(await repo.pulls.list()).toEqual([])
    expect((await repo.pulls.find(pull.branch)).state).toBe('closed')
  })

  test('a branch is made once, and the default one is never deleted', async () => {
    const { repo } = await begin()
    const commit = await repo.branches.head('main')
    await repo.branches.create('milestone/one', commit)
    expect(await repo.branches.head('milestone/one')).toBe(commit)
    expect(await repo.branches.head('milestone')).toBeUndefined()
    expect(await reasonOf(repo.branches.create('milestone/one', commit))).toBe('refused')
    expect(await reasonOf(repo.branches.delete('main'))).toBe('refused')
    expect(await reasonOf(repo.branches.delete('..'))).toBe('refused')
  })

  test('checks are the latest of each, with what a failed one said', async () => {
    const { repo, owner } = await begin()
    const commit = await repo.branches.head('main')
    const state = async () => stateOfChecks(await repo.checks.list(commit))
    expect(await state()).toBe('none')
    const log = `${'Noise\n'.repeat(50_000)}\x1b[31mREADME.md:1 Helo\x1b[0m\n`
    await owner.setCheck(commit, { name: 'build', state: 'pending' })
    await owner.setCheck(commit, { name: 'spelling', state: 'failed', summary: 'One word', log })
    expect(await state()).toBe('pending')
    await owner.setCheck(commit, { name: 'build', state: 'passed' })
    expect(await state()).toBe('failed')
    const checks = await repo.checks.list(commit)
    expect(checks).toHaveLength(2)
    const output = await repo.checks.output(
      commit,
      checks.find(({ name }) => name === 'spelling'),
    )
    expect(output).toMatch(forge.name === 'gitea' ? /^One word$/ : /^One word.*README.md:1 Helo$/s)
    expect(output.length).toBeLessThan(21_000)
  })

  test('what goes out is text within the limits, without secrets', async () => {
    const { repo, pull } = await withPull()
    const { limits } = forge.client()
    const text = `/merge\n/clo\rse\n${forge.tokens.bot} ${'x'.repeat(limits.textChars)}`
    await repo.pulls.update(pull.number, { title: `Long\n${'title '.repeat(100)}`, text })
    const comment = await repo.comments.add(pull, text)
    const now = await repo.pulls.get(pull.number)
    expect(now).toMatchObject({
      state: 'open',
      title: expect.stringMatching(/^Long title.{200,245}…$/),
    })
    for (const sent of [now.text, comment.text]) expect(sent).toMatch(/\/merge\n.*\[secret\] x+…$/s)
  })

  test('a deleted thing, a missing right and a revoked token are told apart', async () => {
    const { repo, path, owner, pull, head } = await withPull()
    const issue = await owner.fileIssue({ title: 'Short-lived' })
    await repo.issues.get(issue.number)
    await owner.deleteIssue(issue.number)
    expect(await reasonOf(repo.issues.get(issue.number))).toBe('gone')
    expect(await reasonOf(repo.comments.list(issue))).toBe('gone')
    expect(await reasonOf(repo.comments.add(issue, 'Anyone?'))).toBe('gone')
    expect(await reasonOf((await forge.client().repo('acme/none')).branches.head('x'))).toBe('gone')

    const asReader = await forge.client(forge.tokens.reader).repo(path)
    expect(await reasonOf(asReader.pulls.close(pull.number))).toBe('forbidden')
    expect(await reasonOf(asReader.pulls.merge(pull.number, head))).toMatch(/forbidden|refused/)

    const { token, revoke } = await forge.spareToken()
    const doomed = await forge.client(token).repo(path)
    await doomed.about()
    await revoke()
    expect(await reasonOf(doomed.about())).toBe('revoked')
    expect(await reasonOf(doomed.pulls.merge(pull.number, head))).toBe('revoked')
  })
}
