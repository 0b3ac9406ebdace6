import { messageOf, type Action, type Step, type StepView } from '../../gateway/api.ts'
import type { Kiro } from './kiro.ts'
import { EXPIRED } from './sign-in/account.ts'
import type { DeviceFlow } from './sign-in/device-flow.ts'
import { BUILDER_ID, identityCenter } from './sign-in/methods.ts'

const SIGN_IN: Action[] = [
  { id: 'builder-id', label: 'Sign in with Builder ID', primary: true },
  {
    id: 'identity-center',
    label: 'Sign in with Identity Center',
    submit: 'Sign in',
    fields: [
      { name: 'startUrl', label: 'Start URL', placeholder: 'https://<name>.awsapps.com/start' },
      { name: 'region', label: 'Region', placeholder: 'us-east-1' },
    ],
  },
]
const KEY: Action = {
  id: 'key',
  label: 'Use an API key',
  submit: 'Save the key',
  fields: [{ name: 'key', label: 'API key', secret: true }],
}
const SIGN_OUT: Action = {
  id: 'sign-out',
  label: 'Sign out',
  confirm: 'Sign Kiro out, for every chat?',
}

/** Kiro's step on the set-up page: first the download, then the sign-in. */
export function kiroStep(kiro: Kiro): Step {
  const { host, account, installer } = kiro
  return {
    name: 'kiro',
    title: 'Kiro',
    group: 'agent',
    get optional() {
      return host.agents.defaultName() !== 'kiro'
    },
    view: () => view(kiro),
    async act(action, { startUrl, region, key = '' }, by) {
      if (['download', 'update', 'go-back'].includes(action)) host.audit(action, by)
      if (action === 'download' || action === 'update') installer.update()
      if (action === 'go-back') await installer.goBack()
      if (action === 'builder-id') account.signIn(BUILDER_ID, by)
      if (action === 'identity-center') account.signIn(identityCenter(startUrl, region), by)
      if (action === 'cancel') await account.cancel()
      if (action === 'key') await account.useKey(key, by)
      if (action === 'sign-out') await account.signOut(by)
    },
  }
}

async function view(kiro: Kiro): Promise<StepView> {
  const { account, installer } = kiro
  if (account.attempt) return flowView(account.attempt.flow)
  const { work, failure } = installer
  if (work)
    return {
      state: 'working',
      ...work,
      details: failure ? [`The last try failed. ${failure}`] : [],
    }
  const binary = installer.find()
  if (!binary) {
    const actions = [
      { id: 'download', label: failure ? 'Try again now' : 'Download Kiro', primary: true },
    ]
    if (!failure) return { state: 'todo', summary: 'Kiro is not installed.', actions }
    const summary = `Kiro could not be downloaded. ${failure}`
    return { state: 'problem', summary, details: ['Postern keeps trying.'], actions }
  }
  // A release that cannot even say who is signed in must still offer the way back.
  const shown = await accountView(kiro).catch((error: unknown): StepView => ({
    state: 'problem',
    summary: messageOf(error),
  }))
  const [current, previous] =
    binary.source === 'downloaded by Postern' ? installer.shelf.copies() : []
  const details = [
    current ? `Kiro ${current.version}, ${binary.source}.` : `${binary.bin}, ${binary.source}.`,
    current && (failure ? `The update failed. ${failure}` : installer.note),
  ]
  const actions = [
    current && { id: 'update', label: 'Update Kiro' },
    previous && { id: 'go-back', label: `Switch to ${previous.version}` },
  ]
  return {
    ...shown,
    details: details.flatMap((line) => line ?? []),
    actions: [...(shown.actions ?? []), ...actions.flatMap((action) => action ?? [])],
  }
}

async function accountView({ account, host }: Kiro): Promise<StepView> {
  const who = await account.who()
  const { failure, watch } = account
  const key = host.isFixed('apiKey') ? [] : [KEY]
  if (who && !watch.expired) {
    const others = who.isKey
      ? [...SIGN_IN.map((each) => ({ ...each, primary: false })), ...key]
      : []
    const signOut = who.isKey && !key.length ? [] : [SIGN_OUT]
    return {
      state: 'done',
      summary: `Kiro is signed in ${who.words}.`,
      actions: [...others, ...signOut],
    }
  }
  const actions = [...SIGN_IN, ...key]
  if (failure) return { state: 'problem', summary: failure.text, output: failure.output, actions }
  if (who) return { state: 'problem', summary: `${EXPIRED} Sign in again.`, actions }
  return { state: 'todo', summary: 'Sign in to Kiro.', actions }
}

function flowView({ device, output }: DeviceFlow): StepView {
  const actions = [{ id: 'cancel', label: 'Cancel' }]
  if (!device) return { state: 'working', summary: 'Asking Kiro for a code.', output, actions }
  return {
    state: 'working',
    summary: 'Open the link, and confirm that it shows this code.',
    link: { url: device.url, label: 'Open the sign-in page' },
    code: device.code,
    actions,
  }
}
