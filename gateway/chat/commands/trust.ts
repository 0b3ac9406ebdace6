import { effects, trustLevels, type Trust } from '../../../policy/contract.ts'
import type { Audit } from '../../access/audit.ts'
import { requireOwner, type People } from '../../access/people.ts'
import { Refusal } from '../../errors.ts'
import type { PolicyDesk } from '../../guard/contract.ts'
import { describeDecision, readTrial } from '../../guard/desk.ts'
import type { Guard } from '../../guard/guard.ts'
import { oneLine, shorten } from '../../text.ts'
import type { Chats } from '../chats.ts'
import type { Journal } from '../journal.ts'
import { speakerOf } from '../turns.ts'
import type { Call, Command } from './contract.ts'
import { requirePrivateOwner } from './private.ts'

const LISTED = 15
const RULES_CHARS = 6000

const MEANINGS: Record<Trust, string> = {
  ask: 'only reads run, and what you have allowed for good',
  supervised: 'as edits, and you keep or discard each file when a turn ends',
  edits: 'reads, edits in the workspace and read-only commands run',
  auto: 'all runs but what a rule denies or always asks about',
}

const POLICY_HELP = `/policy test git push – name the rule that decides a call
/policy deny shell git push – add a rule: allow, ask or deny; read, write, shell, fetch or mcp
/policy log npm – search the decisions
The web app’s Policy page edits and removes rules.`

export interface TrustParts {
  chats: Chats
  journal: Journal
  people: People
  guard: Guard
  policy: PolicyDesk
  audit: Audit
}

/** /trust, /always and /policy. */
export function trustCommands(parts: TrustParts): Command[] {
  return [
    {
      name: 'trust',
      usage: '[level]',
      summary: 'Choose what the agent may do in this chat without a card',
      run: (call) => (call.args ? setTrust(parts, call) : listLevels(parts, call)),
    },
    {
      name: 'always',
      usage: '[revoke <id>]',
      summary: 'List what has been allowed for good, or revoke one',
      run: (call) => always(parts, call),
    },
    {
      name: 'policy',
      usage: '[test|log|allow|ask|deny …]',
      summary: 'Show the rules, add one, test a call or search the decisions',
      run: (call) => policy(parts, call),
    },
  ]
}

function listLevels({ chats, guard }: TrustParts, call: Call): void {
  const current = guard.trustOf(chats.get(call.chat()))
  const lines = trustLevels.map(
    (level) => `${level}${level === current ? ' (current)' : ''} – ${MEANINGS[level]}`,
  )
  const picks = trustLevels.map((level) => ({
    label: level === current ? `✓ ${level}` : level,
    command: `/trust ${level}`,
    forChat: true,
  }))
  call.reply(lines.join('\n'), picks)
}

function setTrust({ chats, people, journal, audit }: TrustParts, call: Call): void {
  const { person, args } = call
  requireOwner(person, 'change the trust')
  const trust = trustLevels.find((level) => level === args.toLowerCase().replace(/\.$/, ''))
  if (!trust) throw new Refusal('invalid', `The levels are ${trustLevels.join(', ')}.`)
  if (trust === 'auto') people.admitUnattended('auto')
  const chat = call.chat()
  chats.setTrust(chat, trust)
  audit.record('trust.set', person, { chat, trust })
  journal.say(chat, 'info', `${person.name} set the trust to ${trust}: ${MEANINGS[trust]}.`, person)
}

function always({ policy }: TrustParts, call: Call): void {
  requirePrivateOwner(call, 'see or revoke what has been allowed')
  const [, id] = /^revoke\s+(\w+)$/i.exec(call.args) ?? []
  if (id) {
    const { words, where } = policy.revoke(id.toLowerCase(), call.person)
    return call.reply(`Revoked, in ${where}: ${words}`)
  }
  const words = call.args.toLowerCase()
  const all = policy
    .grants()
    .filter((grant) => `${grant.words} ${grant.where}`.toLowerCase().includes(words))
  if (!all.length)
    return call.reply(`Nothing ${words ? 'like that ' : ''}has been allowed for good.`)
  const listed = all.slice(0, LISTED)
  const lines = listed.map(
    (grant, at) => `${at + 1}. ${grant.words}, in ${grant.where} (${grant.id})`,
  )
  if (all.length > LISTED)
    lines.push(`${all.length - LISTED} more: /always and a word searches them.`)
  const picks = listed.map((grant, at) => ({
    label: `Revoke ${at + 1}`,
    command: `/always revoke ${grant.id}`,
  }))
  call.reply(lines.join('\n'), picks)
}

async function policy({ policy: desk }: TrustParts, call: Call): Promise<void> {
  const { person, reply } = call
  // Phones curl quotes, and join two hyphens into a dash.
  const typed = call.args
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\s)—/g, '--')
  const [, first = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(typed) ?? []
  const verb = first.toLowerCase()
  const effect = effects.find((each) => each === verb)
  requireOwner(person, 'see or change the rules')
  if (verb === 'test') {
    const { id, role, place, private: isPrivate } = speakerOf(person, call.place)
    const trial = {
      ...readTrial(rest),
      chat: call.current,
      person: id,
      role,
      place,
      private: isPrivate,
    }
    return reply(describeDecision(await desk.test(trial)))
  }
  if (effect) {
    const { capability, subject } = readTrial(rest)
    if (!subject) throw new Refusal('invalid', `Say what to ${effect}, or * for all of a kind.`)
    return reply(
      `Added this rule:\n\n${await desk.add({ effect, capability, match: subject }, person)}`,
    )
  }
  if (verb && verb !== 'log') throw new Refusal('invalid', POLICY_HELP)
  requirePrivateOwner(call, 'see the rules and the decisions')
  if (verb) {
    const found = await desk.log({ words: rest, limit: LISTED })
    const lines = found.map(
      ({ effect, subject, rule, verdict }) =>
        `${effect}${rule ? ` (${rule})` : ''}: ${oneLine(subject, 120)}${verdict ? ` – ${oneLine(verdict, 80)}` : ''}`,
    )
    return reply(lines.join('\n') || 'No decision matches.')
  }
  const { text, problem, unenforced } = await desk.read()
  const warnings = [problem ?? [], unenforced].flat().map((each) => `⚠️ ${each}`)
  const own =
    shorten(text.trim(), RULES_CHARS) ||
    'You have no rules of your own, so the bundled ones decide.'
  reply([own, ...warnings, POLICY_HELP].join('\n\n'))
}
