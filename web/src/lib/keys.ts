import { MediaQuery } from 'svelte/reactivity'

// Safari ends a composition before the Enter that ends it, which then has only this code.
const COMPOSING = 229
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent)

export const touch = new MediaQuery('pointer: coarse')

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === COMPOSING
}

/** Whether a key sends what is in a box of several lines. On a touch screen Enter makes a line. */
export function isSubmit(event: KeyboardEvent): boolean {
  if (event.key !== 'Enter' || isComposing(event)) return false
  return event.ctrlKey || event.metaKey || !(event.shiftKey || touch.current)
}

/** Such as `Mod+Shift+O`, where Mod is ⌘ on Apple's devices and Ctrl elsewhere. */
export function keysOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const held = [(isApple ? metaKey : ctrlKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift']
  return [...held, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join('+')
}

export function shownKeys(keys: string): string {
  const names = { Mod: isApple ? '⌘' : 'Ctrl', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc' }
  return keys.replace(/\w+/g, (name) => names[name as keyof typeof names] ?? name)
}
