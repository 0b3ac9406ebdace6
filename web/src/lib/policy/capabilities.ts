import type { Capability } from '../gateway.ts'

interface Words {
  label: string
  /** What a call of this kind is made on. */
  subject: string
  example: string
  /** An example for a rule. */
  pattern: string
}

export const CAPABILITIES: Record<Capability, Words> = {
  shell: { label: 'Run a command', subject: 'Command', example: 'git push', pattern: 'git push' },
  read: { label: 'Read a file', subject: 'Path', example: '.env', pattern: 'secrets/*' },
  write: { label: 'Write a file', subject: 'Path', example: 'src/app.ts', pattern: 'docs/*' },
  fetch: {
    label: 'Fetch a page',
    subject: 'Address',
    example: 'https://example.com/',
    pattern: '*.example.com',
  },
  mcp: { label: 'Use an MCP tool', subject: 'Tool', example: 'server/tool', pattern: 'server/*' },
  other: { label: 'Something else', subject: 'Name', example: '', pattern: '' },
}
