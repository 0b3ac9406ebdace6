import { DatabaseSync } from 'node:sqlite'
import { globSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ApiError } from '../stand-ins/slack/errors.ts'
import { startGateway } from '../support/gateway.ts'
import { startSlack } from '../support/slack.ts'
import { promptsOf, startBot } from './support.ts'

const problemsOf = async (gateway) => (await gateway.json('/api/status')).problems.join('\n')

test.for([false, true])(
  'row 11: twins and retries run once (mention first: %s)',
  async (mentionFirst) => {
    const { slack, gateway, owner } = await startBot({ mentionFirst, retryMs: [20, 20, 20] })
    const here = owner.in(slack.group())
    // In a thread with no chat, where talk is passed over.
    here.send({ text: 'Morning' })
    slack.socket.losesAcks = true
    await here.ask('count 1', '1.')
    await expect.poll(() => slack.socket.envelopes[2].attempts).toBe(4)
    expect(await promptsOf(gateway)).toEqual(['count 1'])
  },
)

test('talk that was passed over runs once an edit adds the mention', async () => {
  const { slack, owner } = await startBot()
  const here = owner.in(slack.group())
  here.send({ text: 'Morning' })
  here.edit(here.send({ text: 'count 1' }), '<@UBOT> count 1')
  await here.sees('1.')
  expect(here.texts).toEqual(['1.'])
})

test('an event that cannot be stored is not acknowledged, and runs when it comes again', async () => {
  const { slack, gateway, owner } = await startBot()
  const [path] = globSync('**/postern.db', { cwd: gateway.state })
  const db = new DatabaseSync(`${gateway.state}/${path}`, { timeout: 5000 })
  db.exec("CREATE TRIGGER full BEFORE INSERT ON inbox BEGIN SELECT RAISE(ABORT, 'full'); END")
  owner.say('count 1')
  await gateway.logged(/was not acknowledged/)
  await gateway.stop('SIGKILL')
  expect(slack.socket.envelopes[0].acked).toBe(false)
  db.exec('DROP TRIGGER full')
  db.close()
  await gateway.start()
  await owner.sees('1.')
  await slack.acknowledged()
})

test('a name that never comes holds up neither the ack nor the order', async () => {
  const { slack, gateway, member } = await startBot()
  void slack.fail('users.info', 'hang', { when: ({ user }) => user === 'U43' })
  await slack.connected()
  member.say('count 1')
  member.say('count 2')
  await member.sees('1, 2.')
  expect(await promptsOf(gateway)).toEqual(['count 1', 'count 2'])
  expect(slack.socket.envelopes[0]).toMatchObject({ acked: true, attempts: 1 })
  expect(slack.calls.filter(({ params }) => params.user === 'U43')).toHaveLength(1)
})

test('the connection comes back after a refresh and an outage, and says what is wrong', async () => {
  const { slack, gateway, owner } = await startBot()
  await slack.connected()
  slack.socket.disconnect('refresh_requested')
  await owner.ask('/help')
  expect(gateway.output).not.toContain('No messages are coming in')

  void slack.fail('apps.connections.open', 'reset')
  slack.socket.disconnect('warning')
  await gateway.logged(/No messages are coming in: 127\S+ cannot be reached/)
  await slack.connected()
  slack.socket.disconnect('link_disabled')
  await expect.poll(() => problemsOf(gateway)).toContain('Socket Mode is off')
  await owner.ask('/help')
  expect(await problemsOf(gateway)).toBe('')
})

test('trouble at Slack is tried again, and a second gateway is noticed', async () => {
  const slack = await startSlack({ rateLimits: false })
  void slack.fail('auth.test', new ApiError('service_unavailable'))
  await startGateway({ env: slack.env })
  await slack.connected()
  const second = await startGateway({ env: slack.env })
  await expect.poll(() => problemsOf(second)).toContain('Another program was connected')
})

test.for([
  ['SLACK_BOT_TOKEN', 'bot'],
  ['SLACK_APP_TOKEN', 'app-level'],
])('a wrong %s stops the channel, and is named', async ([variable, token]) => {
  const { gateway } = await startBot({ env: { [variable]: 'x-wrong' }, mayRefuse: /invalid_auth/ })
  await gateway.logged(new RegExp(`slack failed: Slack does not accept the ${token} token`))
  expect(await gateway.step('slack')).toMatchObject({ state: 'problem' })
  expect((await gateway.cli('doctor')).stdout).toContain(variable)
})
