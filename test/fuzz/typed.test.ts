// The readers of what people type.
import { expect } from 'vitest'
import { browserName } from '../../gateway/access/browser-name.ts'
import { readTypedAnswer } from '../../gateway/cards/typed-answer.ts'
import { asAgentSpells, parseCommand } from '../../gateway/chat/commands/parse.ts'
import { readButton } from '../../gateway/delivery/views.ts'
import { safeName } from '../../gateway/files/names.ts'
import { pathAt } from '../../gateway/forge/addresses.ts'
import { readTrial } from '../../gateway/guard/desk.ts'
import { Registry } from '../../gateway/plugin/registry.ts'
import { readOrder as readWorkflow } from '../../plugins/kiro/workflows/order.ts'
import { readOrder as readSchedule } from '../../plugins/schedules/times.ts'
import { Commands } from '../../plugins/slack/commands.ts'
import { asTyped, escape, mentionedIn } from '../../plugins/slack/typed.ts'
import { parseTool } from '../../plugins/tools/names.ts'
import { fuzz } from './fuzz.ts'

const commands = new Registry('command')
for (const name of ['stop', 'model']) commands.add({ name })
const agentsOwn = () => ['My-Skill']

fuzz(
  'a chat command',
  { pieces: '/ stop my_skill _ @bot constructor __proto__', begins: ['/', '/stop', '/STOP '] },
  (text) => {
    const { command, args = '' } = parseCommand(text, commands, agentsOwn) ?? {}
    if (command) expect(text.trim().toLowerCase()).toContain(`/${command.name.toLowerCase()}`)
    expect(text.trim().endsWith(args)).toBe(true)
    expect(asAgentSpells(text, agentsOwn).startsWith('/')).toBe(true)
  },
)

const choices = [
  { id: 'allow', label: 'Allow', effect: 'allow' },
  { id: 'deny', label: 'Deny', effect: 'deny' },
]

fuzz(
  'a typed answer',
  { pieces: 'allow deny and , : ! — 12', begins: ['', 'allow', 'deny', 'discard'] },
  (text) => {
    const answer = readTypedAnswer({ choices, state: 'open' }, text)
    if (answer?.choice === 'allow') expect(text.trim()).toMatch(/^allow[.!]?$/)
    readTypedAnswer({ choices, state: 'open', files: [] }, text)
  },
)

fuzz('a button’s data', { pieces: ': :1 card', chars: 2000 }, (text) => {
  expect(text.startsWith(readButton(text).id)).toBe(true)
})

fuzz(
  'a time phrase',
  {
    pieces: 'every at in daily * */5 , : pm 9:30 ( Europe/ UTC ` “ @daily 0-',
    begins: ['', 'daily 9 ', 'every ', '0 9 * * ', '"'],
  },
  (text) => expect(readSchedule(text).cron).toMatch(/^(@\w+|(\S+ ){4}\S+)$/),
)

fuzz(
  'a workflow’s order',
  { pieces: "= key= “ ” ' wf_", begins: ['', 'run x ', 'run x k=', 'answer '] },
  (text) => expect(readWorkflow(text).verb).toMatch(/^[a-z]+$/),
)

fuzz('a call to try', { pieces: 'read shell git' }, (text) =>
  expect(text.trim().endsWith(readTrial(text).subject)).toBe(true),
)

fuzz('a tool’s name', { pieces: '@ : / npm: apt: latest .. node' }, (text) =>
  expect(parseTool(text).name).not.toMatch(/^-|\s/),
)

fuzz('a file’s name', { pieces: '/ .. _ .txt \u0301' }, (text) =>
  expect(safeName(text)).toMatch(/^(?!\.\.?$)[^/\s-][^/\s]{0,140}$/u),
)

fuzz(
  'a repository’s address',
  { pieces: '/ .. .git @ : %2e', begins: ['', 'https://forge.example/', 'git@forge.example:'] },
  (text) => expect(pathAt('https://forge.example', text)?.split('/') ?? []).not.toContain('..'),
)

fuzz('a browser’s name for itself', { pieces: 'Edg Chrome/ iPhone' }, (text) =>
  expect(browserName(text)).toMatch(/^[A-Za-z ]{1,40}$/),
)

const slackCommands = new Commands({ items: () => commands.all() })

fuzz('a message from Slack', { pieces: '< > | <@U1 <# &amp; & ! / stop https://' }, (text) => {
  asTyped(text, String)
  mentionedIn(text)
  slackCommands.read(text, true)
  expect(asTyped(escape(text), String) === text).toBe(true)
  expect(slackCommands.write(text).length).toBe(text.length)
})
