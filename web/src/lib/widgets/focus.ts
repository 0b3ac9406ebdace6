import { on } from 'svelte/events'

/** Tells when the focus goes from a text field into a frame, other than by Tab. Returns a way to stop. */
export function watchFocus(frame: HTMLElement, taken: (from: HTMLElement) => void): () => void {
  let isTabbing = false
  const noteKey = ({ type, key }: KeyboardEvent): void => {
    isTabbing = type === 'keydown' && key === 'Tab'
  }
  const noteLeaving = ({ target }: FocusEvent): void => {
    const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement
    if (isField && !isTabbing) setTimeout(() => document.activeElement === frame && taken(target))
    isTabbing = false
  }
  const listeners = [
    on(window, 'keydown', noteKey, { capture: true }),
    on(window, 'keyup', noteKey, { capture: true }),
    on(window, 'focusout', noteLeaving),
  ]
  return () => listeners.forEach((off) => off())
}
