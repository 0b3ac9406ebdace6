import type { Act, Capability } from './contract.ts'

/** The call that someone means by a path, a command, an address, `server/tool` or a name. */
export function actFrom(capability: Capability, subject: string): Act {
  const text = subject.trim()
  switch (capability) {
    case 'read':
    case 'write':
      return { capability, paths: [text] }
    case 'shell':
      return { capability, command: text }
    case 'fetch':
      if (!text) return { capability }
      return { capability, url: text.includes('://') ? text : `https://${text}` }
    case 'mcp':
      return { capability, ...readTool(text) }
    case 'other':
      return { capability, name: text }
  }
}

/** `server/tool`, or `@server/tool` as a card shows it. */
export function readTool(text: string): { server: string; tool: string } {
  const [server = '', ...tool] = text.replace(/^@/, '').split('/')
  return { server, tool: tool.join('/') }
}

export function subjectOf(act: Act): string {
  switch (act.capability) {
    case 'read':
    case 'write':
      return act.paths.join(', ')
    case 'shell':
      return act.command
    case 'fetch':
      return act.url ?? ''
    case 'mcp':
      return `${act.server}/${act.tool}`
    case 'other':
      return act.name
  }
}
