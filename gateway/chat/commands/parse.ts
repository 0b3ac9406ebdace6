import { closest } from 'fastest-levenshtein'
import { Refusal } from '../../errors.ts'
import type { Registry } from '../../plugin/registry.ts'
import type { Command } from './contract.ts'

/**
 * The command in a message, as phones type them. Other text that starts with a slash, such as a
 * path or one of the agent's own commands, is a prompt.
 */
export function parseCommand(
  text: string,
  commands: Registry<Command>,
  agentsOwn: () => string[],
): { command: Command; args: string } | undefined {
  const [, typed, args = ''] = /^\/([a-z][\w-]{0,63})(?:\s+(.*))?$/is.exec(text.trim()) ?? []
  if (!typed) return undefined
  const command = commands.get(typed.toLowerCase())
  if (command) return { command, args }
  if (args || agentsOwn().includes(asAgentSpells(`/${typed}`, agentsOwn).slice(1))) return undefined

  // One word alone is far more likely a slip than a prompt, and a turn costs credits.
  const nearest = closest(typed.toLowerCase(), commands.names())
  const unknown: Command = {
    name: typed,
    summary: '',
    run() {
      throw new Refusal(
        'invalid',
        `There is no /${typed}. Did you mean /${nearest}? /help lists all.`,
      )
    },
  }
  return { command: unknown, args }
}

/** Some apps' menus can spell a command of the agent's only in lower case, with underscores. */
export function asAgentSpells(text: string, agentsOwn: () => string[]): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]+/g, '_')
  return text.replace(/^\/([\w-]+)(?=\s|$)/, (typed, name: string) => {
    const own = agentsOwn().find((each) => plain(each) === plain(name))
    return own ? `/${own}` : typed
  })
}
