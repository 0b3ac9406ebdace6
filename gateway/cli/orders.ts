import type { Audit } from '../access/audit.ts'
import { OPERATOR, type Devices } from '../access/devices.ts'
import { INVITE_MINUTES, type Invites } from '../access/invites.ts'
import type { Pairing } from '../access/pairing.ts'
import { diagnose } from '../doctor/doctor.ts'
import { Refusal } from '../errors.ts'
import type { PolicyDesk, Trial } from '../guard/contract.ts'
import { describeDecision, readTrial } from '../guard/desk.ts'
import type { RuleFile } from '../guard/rule-file.ts'
import type { Projects } from '../project/projects.ts'
import { shell } from '../workspace/programs.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Settings } from '../settings/settings.ts'
import type { Check } from '../setup/contract.ts'
import type { Steps } from '../setup/steps.ts'
import { backUp } from '../store/backup.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { count } from '../text.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { Orders } from './control.ts'

export interface OrderParts {
  devices: Devices
  pairing: Pairing
  invites: Invites
  audit: Audit
  policy: PolicyDesk
  ruleFile: RuleFile
  steps: Steps
  checks: Registry<Check>
  wire: string[]
  settings: Settings
  state: StateFolder
  workspaces: Workspaces
  projects: Projects
  confinement: { name: string }
  url(): string
}

/** What the gateway does for the `postern` command. */
export function orders(parts: OrderParts): Orders {
  const { devices, pairing, invites, settings } = parts
  const link = (): string => `${parts.url()}/sign-in#${devices.newCode()}`
  return {
    status: () => `Postern is serving at ${parts.url()}\n`,
    link: () => `${link()}\n`,
    async greet() {
      const open = (await parts.steps.all()).filter((step) => step.state !== 'done')
      const extras = open.filter(({ optional, state }) => optional && state === 'todo')
      const lines = open
        .filter((step) => !extras.includes(step))
        .map(({ title, summary }) => `  - ${title}: ${summary}\n`)
      const titles = extras.map(({ title }) => title).join(', ')
      const more = titles && `You can add these on the set-up page: ${titles}.\n`
      const todo = lines.length
        ? `Still to do, on the set-up page behind that link:\n${lines.join('')}`
        : 'All is set up.\n'
      return `Sign in once with ${link()}\n\n${todo}${more}`
    },
    pair(code) {
      if (code) {
        const { name, address } = pairing.confirm(pairing.find(code, OPERATOR).id, OPERATOR)
        return `${name}, from ${address}, is signed in. If it is not yours, run postern reset-token.\n`
      }
      return (
        `To become an owner, send this to the bot in a private chat within ${INVITE_MINUTES} minutes:\n\n` +
        `  /pair ${invites.forOwner()}\n\nWhere the app keeps the slash for itself, begin with ! instead.\n`
      )
    },
    token: () => `${devices.newToken()}\n`,
    'reset-token'() {
      const revoked = devices.revokeAll()
      invites.withdrawAll()
      const fixed = settings.isFromEnvironment(undefined, 'token')
      if (settings.core.token && !fixed) settings.save(undefined, { token: undefined })
      return [
        `Signed out ${count(revoked, 'device')}. For a new link or token, run postern link or postern token.\n`,
        fixed ? 'POSTERN_TOKEN is set in the environment and still works. Change it there.\n' : '',
      ].join('')
    },
    doctor: async () => JSON.stringify(await diagnose(parts.checks, settings, parts.wire)),
    async backup(file) {
      if (file && (await isExposed(file, parts))) {
        const cure = 'Give a path in your home folder, or - for standard output.'
        throw new Refusal(
          'invalid',
          `A backup holds every token, and chats could read it there. ${cure}`,
        )
      }
      return backUp(parts.state, parts.workspaces)
    },
    async policy(argument = '{}') {
      const { words, ...situation } = JSON.parse(argument) as Partial<Trial> & { words: string }
      const decision = await parts.policy.test({ ...situation, ...readTrial(words) })
      return [parts.ruleFile.problem ?? [], describeDecision(decision), ''].flat().join('\n')
    },
    audit: () => parts.audit.lines(),
  }
}

/** Whether a file would be copied into workspaces, or can be read from one where it is. */
async function isExposed(
  file: string,
  { projects, workspaces, confinement }: OrderParts,
): Promise<boolean> {
  if (projects.all().some(({ source }) => file.startsWith(`${source}/`))) return true
  return (
    confinement.name !== 'none' &&
    (await workspaces.checks.run(shell('[ -r "$1" ]', file))).code === 0
  )
}
