import type { Check } from '../../gateway/api.ts'
import { versionOf } from './cli.ts'
import { SIGN_IN_CURE } from './errors.ts'
import type { Kiro } from './kiro.ts'
import { EXPIRED } from './sign-in/account.ts'

export function kiroCheck({ host, account, engines, installer }: Kiro): Check {
  return {
    name: 'Kiro',
    async run() {
      if (host.agents.defaultName() !== 'kiro') return undefined
      const { bin, source } = installer.require()
      const [version, who] = await Promise.all([versionOf(bin, host.agents.checks), account.who()])
      const binary = `Version ${version}, ${source} (${bin}).`
      if (!who || account.watch.expired) {
        const text = `${binary} ${who ? EXPIRED : 'It is signed out.'}`
        return { state: 'failed', text, fix: SIGN_IN_CURE }
      }
      const text = `${binary} Signed in ${who.words}.`
      if (!engines.problem) return { state: 'ok', text }
      const fix =
        'Chats work, but start slowly. Postern tries again when it restarts or Kiro is updated.'
      return { state: 'note', text: `${text} ${engines.problem}`, fix }
    },
  }
}
