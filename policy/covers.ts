// What an "Always" covers. A check's own cover is the only one that fits it, but for a folder's.
import { isDeepStrictEqual } from 'node:util'
import { isPath, type Check, type PathFacts } from './checks.ts'
import type { Cover } from './contract.ts'
import { spell } from './shell/words.ts'
import { isWithin } from './within.ts'

/** Tasks whose arguments change from call to call, and add nothing to what the task could do. */
const TASK = new RegExp(
  `^(${[
    '(npm|pnpm|yarn|bun) (test|run \\w[\\w:.-]*)',
    'cargo (test|build|check|clippy)',
    'go test',
    '(python3? -m )?pytest',
    'git (add|commit)',
  ].join('|')})(?= |$)`,
)

/** None for a command with a glob, which would not mean the same files next time. */
export function commandCover(words: string[], hasGlob: boolean, start: string): Cover | undefined {
  const command = spell(words)
  const [task] = TASK.exec(command) ?? []
  if (task) return { capability: 'shell', words: `“${task}” with any arguments`, match: { task } }
  if (hasGlob || command.length > 300) return undefined
  const exactly = `exactly the command “${command}”`
  // The same words mean other files in another folder.
  return start === '.'
    ? { capability: 'shell', words: exactly, match: { command } }
    : { capability: 'shell', words: `${exactly}, run in “${start}”`, match: { command, start } }
}

export function pathCover({ capability, path }: PathFacts, isFolder: boolean): Cover {
  const verb = capability === 'read' ? 'reading' : 'changing'
  return isFolder
    ? { capability, words: `${verb} everything in “${path}”`, match: { folder: path } }
    : { capability, words: `${verb} the file “${path}”`, match: { path } }
}

export function hostCover(host: string): Cover {
  const words = host ? `fetching any address at ${host}` : 'searching the web'
  return { capability: 'fetch', words, match: { host } }
}

export function toolCover(server: string, tool: string): Cover {
  const words = `the tool “${tool}” of the MCP server “${server}”, with any arguments`
  return { capability: 'mcp', words, match: { server, tool } }
}

export function covers({ capability, match }: Cover, { facts, cover }: Check): boolean {
  if (capability !== cover?.capability) return false
  if (isDeepStrictEqual({ ...match }, cover.match)) return true
  const { folder } = match
  if (!isPath(facts) || typeof folder !== 'string') return false
  return folder === '.' ? facts.inside : isWithin(facts.path, folder)
}
