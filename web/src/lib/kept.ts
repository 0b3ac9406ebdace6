// What the browser keeps of a person's writing. Where it is full or forbidden, that lasts as long
// as the page.
const PREFIX = 'postern:'

type Forgetter = (isGone: (name: string) => boolean) => void
const forgetters: Forgetter[] = []

/** With no value, it is forgotten. Returns whether that worked. */
export function keep(name: string, value?: object): boolean {
  try {
    if (value) localStorage.setItem(PREFIX + name, JSON.stringify(value))
    else localStorage.removeItem(PREFIX + name)
    return true
  } catch {
    return false
  }
}

/** All that is kept under names which begin so, by name. */
export function kept<Value>(start: string): [name: string, value: Value][] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => [
        key.slice(PREFIX.length),
        JSON.parse(localStorage.getItem(key) ?? '') as Value,
      ])
  } catch {
    return []
  }
}

/** For whatever also holds in memory what it keeps here. */
export function whenForgetting(forgetter: Forgetter): void {
  forgetters.push(forgetter)
}

/** Forgets what is named `kind:chat` or `kind:chat:…`, or with no chat, everything. */
export function forget(chat?: string): void {
  const isGone = (name: string): boolean => !chat || name.split(':')[1] === chat
  for (const [name] of kept('')) if (isGone(name)) keep(name)
  for (const forgetter of forgetters) forgetter(isGone)
}
