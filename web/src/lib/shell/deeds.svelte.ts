// What can be done on the page as it now is. The palette lists it, and shortcuts run it.
import { SvelteSet } from 'svelte/reactivity'
import { keysOf } from '../keys.ts'

export interface Deed {
  label: string
  keys?: string
  run: () => unknown
}

const sources = new SvelteSet<() => Deed[]>()

/** For as long as the calling component is on the page. */
export function offer(source: () => Deed[]): void {
  $effect(() => {
    sources.add(source)
    return () => sources.delete(source)
  })
}

export function deeds(): Deed[] {
  return [...sources].flatMap((source) => source())
}

export function runShortcut(event: KeyboardEvent): void {
  const pressed = keysOf(event)
  const deed = deeds().find(({ keys }) => keys === pressed)
  if (!deed || event.defaultPrevented || document.querySelector('dialog[open]')) return
  // In a text, Alt and an arrow move the caret.
  if (event.altKey && (event.target as Partial<HTMLInputElement>).value) return
  event.preventDefault()
  deed.run()
}
