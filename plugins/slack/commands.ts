import type { Host } from '../../gateway/api.ts'

/** Slack keeps what begins with a slash for itself, so commands are typed as `!stop`. */
export class Commands {
  private readonly others = new Set<string>()

  constructor(private readonly host: Host) {}

  /** Takes note of an agent's own commands. */
  learn(commands: { name: string }[]): void {
    for (const { name } of commands) this.others.add(name.toLowerCase())
  }

  /** A message as the gateway reads it. `addressed` says that it came with the bot's name. */
  read(text: string, addressed: boolean): string {
    const [, word, rest] = /^!([a-z][\w-]*)(\s.*)?$/is.exec(text) ?? []
    // A word alone may be a slip, and the gateway then names the nearest command.
    if (word && (!rest || this.has(word))) return `/${text.slice(1)}`
    // Only alone: "@bot help me with this" is a prompt.
    return addressed && this.has(text) ? `/${text}` : text
  }

  /** The gateway's words with commands as they are typed here. The length stays, and so do spans. */
  write(text: string): string {
    return text.replace(/(?<=^|[\s(“"'`])\/([a-z][\w-]*)(?![\w/-]|\.\w)/g, (whole, name: string) =>
      this.has(name) ? `!${name}` : whole,
    )
  }

  private has(word: string): boolean {
    const name = word.toLowerCase()
    return this.others.has(name) || this.host.items('command').some((each) => each.name === name)
  }
}
