// A server's entry as the fields of a form, and back. Keys that have no field stay as they are.
import type { Entry } from './api.ts'

export interface Fields {
  command: string
  args: string
  env: string
  url: string
  headers: string
  clientId: string
  clientSecret: string
}

export function fieldsOf({ command, args, env, url, headers, oauth }: Entry): Fields {
  const lines = (values: Entry['env'], sign: string): string =>
    Object.entries(values ?? {})
      .map((pair) => pair.join(sign))
      .join('\n')
  return {
    command: command ?? '',
    args: [args ?? []].flat().join('\n'),
    env: lines(env, '='),
    url: url ?? '',
    headers: lines(headers, ': '),
    clientId: oauth?.clientId ?? '',
    clientSecret: oauth?.clientSecret ?? '',
  }
}

export function entryOf(fields: Fields, isRemote: boolean, was: Entry): Entry {
  if (!isRemote) {
    // An argument may be empty, or hold a line break.
    const args = fields.args === fieldsOf(was).args ? was.args : linesOf(fields.args)
    return { ...was, command: fields.command, args, env: pairsOf(fields.env, 'NAME=value') }
  }
  const oauth = {
    ...was.oauth,
    clientId: fields.clientId.trim() || undefined,
    clientSecret: fields.clientSecret.trim() || undefined,
  }
  return {
    ...was,
    url: fields.url.trim(),
    headers: pairsOf(fields.headers, 'Name: value'),
    oauth: Object.values(oauth).some(Boolean) ? oauth : undefined,
  }
}

function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || [])
}

/** Lines are copied from shell scripts and .env files too. */
function pairsOf(text: string, shape: string): Record<string, string> | undefined {
  const pairs = linesOf(text).map((line, position): [string, string] => {
    const [, name, value = ''] = /^(?:export )?([\w.-]+)\s*[=:]\s*(.*)$/.exec(line) ?? []
    if (!name) throw new Error(`Write line ${position + 1} as ${shape}.`)
    return [name, value.replace(/^["'“](.*)["'”]$/, '$1')]
  })
  return pairs.length ? Object.fromEntries(pairs) : undefined
}
