// Any other shell stays in sight.
const WRAPPER = /^(?:\/usr)?\/bin\/(?:ba|z)?sh -c (.+)$/s
const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([\w@%+=:,./\]^-]+)/gsy

/** Codex reports `/bin/bash -c 'ls src'`, where rules and people need `ls src`. */
export function unwrap(command: string): string {
  const word = WRAPPER.exec(command)?.[1] ?? ''
  const parts = [...word.matchAll(PART)]
  if (!word || parts.map(([whole]) => whole).join('') !== word) return command
  return parts
    .map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\([$`"\\])/g, '$1'))
    .join('')
}
