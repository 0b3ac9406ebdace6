import { homedir, release } from 'node:os'
import manifest from '../../package.json' with { type: 'json' }
import { settlesWithin } from '../deadline.ts'
import { messageOf } from '../errors.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Settings } from '../settings/settings.ts'
import type { Check, Finding } from '../setup/contract.ts'

/** On top of the time that an agent is given to start. */
const CHECK_SECONDS = 30

export type NamedFinding = Finding & { name: string }

export interface Diagnosis {
  findings: NamedFinding[]
  /** Markdown that is fit to share. */
  report: string
}

/** Runs every check. `wire` is read afterwards, and holds what the agent's check recorded. */
export async function diagnose(
  checks: Registry<Check>,
  settings: Settings,
  wire: string[],
): Promise<Diagnosis> {
  const seconds = CHECK_SECONDS + settings.core.startSeconds
  const found = await Promise.all(checks.all().map((check) => run(check, seconds)))
  const mask = (text: string): string => settings.secrets.mask(text)
  const findings = found
    .flat()
    .map((each) => ({ ...each, text: mask(each.text), fix: each.fix && mask(each.fix) }))
  const report = [
    '# Postern doctor',
    `Postern ${manifest.version}, Node ${process.version}, ${process.platform} ${release()} ${process.arch}`,
    '## Checks',
    findings.map(describe).join('\n').replace(/^/gm, '    '),
    '## Handshake with the agent',
    wire.join('\n').replace(/^/gm, '    '),
  ]
  return { findings, report: `${redact(mask(report.join('\n\n')))}\n` }
}

export function describe({ state, name, text, fix }: NamedFinding): string {
  const mark = { ok: 'ok    ', note: 'note  ', failed: 'FAILED' }[state]
  return `${mark} ${name}: ${text}${fix ? `\n       Fix: ${fix}` : ''}`
}

async function run(check: Check, seconds: number): Promise<NamedFinding[]> {
  const { name } = check
  try {
    const running = check.run()
    if (!(await settlesWithin(running, seconds * 1000)))
      throw new Error(`No answer within ${seconds} s.`)
    const finding = await running
    return finding ? [{ name, ...finding }] : []
  } catch (error) {
    // An error says what happened and then, where it can, what to do.
    const [text = '', ...cure] = messageOf(error).split(/(?<=\.) (?=[A-Z`])/)
    const fix = cure.join(' ') || 'Mend that cause, then run postern doctor again.'
    return [{ name, state: 'failed', text, fix }]
  }
}

/** What the settings cannot know of: an agent's own secrets, and who the user is. */
function redact(text: string): string {
  const home = homedir()
  return (home.length > 1 ? text.replaceAll(home, '~') : text)
    .replace(
      /("[\w-]{0,40}(?:token|secret|password|key|authorization|arn)"\s*:\s*")(?:[^"\\]|\\.)*/gi,
      '$1[secret]',
    )
    .replace(/\bBearer [^\s"]+/g, 'Bearer [secret]')
    .replace(/[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+/g, '[email]')
}
