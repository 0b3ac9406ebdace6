// Unsaved edits. Each is kept in the browser as it is typed, and all of its tabs share them.
import { SvelteMap } from 'svelte/reactivity'
import { keep, kept, whenForgetting } from '../../kept.ts'
import type { Decoded } from './codec.ts'

export interface Edit {
  text: string
  /** That of the file when the editing began. */
  version?: string
  /** How the text was read, and so must be written, whatever has become of the file. */
  form: Decoded
  /** Set if the browser had no room for it, so that it lasts only as long as the page. */
  fleeting?: boolean
}

const PREFIX = 'edit:'
const edits = new SvelteMap(kept<Edit>(PREFIX))

whenForgetting((isGone) => {
  for (const name of [...edits.keys()].filter(isGone)) edits.delete(name)
})
addEventListener('storage', ({ key, newValue }) => {
  const [, name] = /^postern:(edit:.*)/s.exec(key ?? '') ?? []
  if (!name || edits.get(name)?.fleeting) return
  if (newValue) edits.set(name, JSON.parse(newValue) as Edit)
  else edits.delete(name)
})
addEventListener('beforeunload', (event) => {
  if ([...edits.values()].some(({ fleeting }) => fleeting)) event.preventDefault()
})

export function editOf(chat: string, path: string): Edit | undefined {
  return edits.get(`${PREFIX}${chat}:${path}`)
}

/** With no edit, it is forgotten. */
export function setEdit(chat: string, path: string, edit?: Edit): void {
  const name = `${PREFIX}${chat}:${path}`
  const isKept = keep(name, edit && { ...edit, fleeting: undefined })
  if (edit) edits.set(name, { ...edit, fleeting: !isKept })
  else edits.delete(name)
}

export function editedPaths(chat: string): string[] {
  const start = `${PREFIX}${chat}:`
  return [...edits.keys()].flatMap((name) =>
    name.startsWith(start) ? name.slice(start.length) : [],
  )
}
