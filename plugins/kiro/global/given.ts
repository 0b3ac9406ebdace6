// A note in each home of what Postern has put there, so that it can take just that away again.
import { z } from 'zod'
import { FOLDERS } from './own.ts'

export const GIVEN = 'settings/postern.json'

const schema = z.object({
  /** With their checksums. */
  files: z.record(z.string(), z.string()).default({}),
  servers: z.array(z.string()).default([]),
  /** The other keys of mcp.json. */
  keys: z.array(z.string()).default([]),
})

export type Given = z.infer<typeof schema>

/** A chat can change the note. What it then leaves out counts as the chat's own doing. */
export function readGiven(text = ''): Given {
  try {
    const given = schema.parse(JSON.parse(text))
    const files = Object.entries(given.files).filter(([path]) => isOwnPath(path))
    return { ...given, files: Object.fromEntries(files) }
  } catch {
    return schema.parse({})
  }
}

function isOwnPath(path: string): boolean {
  const [folder = '', ...rest] = path.split('/')
  return [...FOLDERS, 'settings'].includes(folder) && !rest.includes('..') && !path.includes('\0')
}
