// From a forge's repository to a merged pull request, through a running gateway.
import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { git } from '../support/git.ts'
import { sh, startPuppetGateway } from '../support/puppet.ts'

const DRAFT = '```\n## Add a greeting\n\nSays hello to @everyone with `@acme/words`.\n```'
/** The puppet runs this file for any prompt in prose. */
export const FILES = { 'README.md': 'Hello\n', 'resume.js': `say(${JSON.stringify(DRAFT)})` }
export const QUICK = { POSTERN_PULLS_POLL_SECONDS: '0.2', POSTERN_TRUST: 'auto' }

export function pullScenario(forge) {
  test('a clone, /pr, more work, a restart, the notice of its checks and a merge', async () => {
    const { path, owner, clone, file } = await forge.newRepo(FILES)
    const repo = await forge.client().repo(path)
    const gateway = await startPuppetGateway({ ...forge.env, ...QUICK })
    const at = `/api/forges/${forge.name}`
    const { project } = await gateway.json(`${at}/projects`, { path: `${forge.url}/${path}/` })
    expect(await gateway.json(`${at}/projects`, { path })).toEqual({ project })

    let chat = gateway.chat((await gateway.json(`${at}/chats`, { path })).id)
    await sh(chat, 'echo Hi > greeting.txt')
    expect((await chat.receipt(1)).picks).toContainEqual(
      expect.objectContaining({ label: 'Pull request', command: '/pr' }),
    )
    const said = await chat.command('/pr')
    const [pull] = await repo.pulls.list()
    expect(said).toBe(`Pull request 1 in ${path} is open, into main: Add a greeting\n${pull.url}`)
    expect(pull.text).toBe('Says hello to @\u2060everyone with `@acme/words`.')
    expect(await file(pull.branch, 'greeting.txt')).toBe('Hi\n')

    await sh(chat, 'echo Ho >> greeting.txt')
    expect(await chat.command('/pr Say more')).toContain('has this chat’s latest work')
    const log = git(await clone(), 'log', '--format=%s', `main..origin/${pull.branch}`)
    expect(log).toBe('Say more\nAdd a greeting\n')

    await gateway.crashAndRestart()
    chat = gateway.chat(chat.id)
    const head = await repo.branches.head(pull.branch)
    await owner.setCheck(head, { name: 'spelling', state: 'failed', summary: 'One word' })
    expect(await chat.until(() => chat.notices().find((text) => /checks/.test(text)))).toBe(
      `The checks of pull request 1 in ${path} have ended, and 1 of 1 failed.\n• spelling: One word\n${pull.url}`,
    )

    expect((await gateway.call(`POST ${at}/pulls/1/merge`, { path, head: pull.head })).status).toBe(
      409,
    )
    expect((await gateway.json(`${at}/pulls?path=${path}`)).pulls).toMatchObject([{ number: 1 }])
    expect((await gateway.json(`${at}/pulls/1?path=${path}`)).checked).toBe('failed')
    await gateway.json(`${at}/pulls/1/merge`, { path, head })
    expect(await file('main', 'greeting.txt')).toBe('Hi\nHo\n')
    expect(chat.notices().filter((text) => /checks/.test(text))).toHaveLength(1)

    const token = forge.tokens.bot
    expect(await sh(chat, 'env; git config -l; cat /proc/*/cmdline')).not.toMatch(
      /•{10}|\[secret\]/,
    )
    expect(chat.text() + gateway.output).not.toContain(token)
    const holders = execSync('grep -rlF -f - . || true', { cwd: gateway.userHome, input: token })
    expect(holders.toString()).toBe('')
  })
}
