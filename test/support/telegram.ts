import { expect, onTestFinished } from 'vitest'
import { TelegramServer } from '../stand-ins/telegram/server.ts'
import { startGateway } from './gateway.ts'
import { startKiroGateway } from './kiro.ts'

/**
 * The stand-in, with an `owner`, a `member`, a `stranger` and the `env` for a gateway. The test
 * fails if a call is refused, unless the refusal matches `mayRefuse`.
 */
export async function startTelegram({ mayRefuse, ...options } = {}) {
  const telegram = await new TelegramServer(options).start()
  onTestFinished(() => {
    telegram.stop()
    const refused = telegram.refused.filter((refusal) => !mayRefuse?.test(refusal))
    // A message may change and change back before its edit is due, as when the gateway stops.
    const needless = refused.findIndex((refusal) => refusal.includes('message is not modified'))
    expect(refused.filter((_, position) => position !== needless)).toEqual([])
  })
  return Object.assign(telegram, {
    owner: telegram.user(42, 'Owner'),
    member: telegram.user(43, 'Member'),
    stranger: telegram.user(99, 'Stranger'),
    env: { ...telegram.env, POSTERN_OWNERS: 'telegram:42', POSTERN_MEMBERS: 'telegram:43' },
  })
}

/** The stand-in, and a gateway that polls it. */
export async function startBot({ env, ...options } = {}) {
  const telegram = await startTelegram(options)
  const gateway = await startGateway({ env: { ...telegram.env, ...env } })
  const { owner, member, stranger } = telegram
  return { telegram, gateway, owner, member, stranger }
}

/** As `startBot`, with the Kiro simulator as the agent. */
export async function startKiroBot({ env, files, ...options } = {}) {
  const telegram = await startTelegram(options)
  const gateway = await startKiroGateway({ files, env: { ...telegram.env, ...env } })
  const { owner, member, stranger } = telegram
  return { telegram, gateway, owner, member, stranger }
}
