import { expect, onTestFinished } from 'vitest'
import { SlackServer } from '../stand-ins/slack/server.ts'
import { startGateway } from './gateway.ts'

/**
 * The stand-in, with an `owner`, a `member`, a `stranger` and the `env` for a gateway. The test
 * fails if anyone is pinged, or if a call is refused, unless the refusal matches `mayRefuse`.
 */
export async function startSlack({ mayRefuse, ...options } = {}) {
  const slack = await new SlackServer(options).start()
  onTestFinished(() => {
    slack.stop()
    expect(slack.refused.filter((refusal) => !mayRefuse?.test(refusal))).toEqual([])
    expect(slack.pinged).toEqual([])
  })
  return Object.assign(slack, {
    owner: slack.user(42, 'Owner'),
    member: slack.user(43, 'Member'),
    stranger: slack.user(99, 'Stranger'),
    env: { ...slack.env, POSTERN_OWNERS: 'slack:U42', POSTERN_MEMBERS: 'slack:U43' },
  })
}

/** The stand-in, and a gateway that connects to it. */
export async function startSlackBot({ env, ...options } = {}) {
  const slack = await startSlack(options)
  const gateway = await startGateway({ env: { ...slack.env, ...env } })
  const { owner, member, stranger } = slack
  return { slack, gateway, owner, member, stranger }
}
