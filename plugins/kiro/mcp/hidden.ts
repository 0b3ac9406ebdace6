// The secrets of a server's entry: the values of its variables and headers, its client secret, and
// what looks like one in its address or arguments.
import { asObject, asText, isObject, Refusal, type Params } from '../../../gateway/api.ts'
import { mapInline } from './inline.ts'

const HIDDEN = '••••••••'
/** What a chat's environment has. */
const KNOWN = /^\$\{(HOME|PATH|TMPDIR|LANG|TZ|\w+_proxy|\w+_PROXY)\}$/
/** Anything shorter is a setting such as `true`, and would blot out ordinary words. */
const SHORTEST = 6

export function hideSecrets(entry: Params): Params {
  return mapTexts(
    mapSecrets(entry, (value) => (value === '' ? value : HIDDEN)),
    (text, before) => mapInline(text, () => HIDDEN, before),
  )
}

/** What an edit has left hidden keeps its value. */
export function restoreSecrets(entry: Params, stored: Params): Params {
  // An argument that is all dots is known by its option.
  const keyOf = (text: string, before = ''): string =>
    text === HIDDEN ? `${before} ${text}` : text
  const texts: string[] = []
  const keys: string[] = []
  mapTexts(stored, (text) => texts.push(text))
  mapTexts(hideSecrets(stored), (text, before) => keys.push(keyOf(text, before)))
  const restored = mapTexts(entry, (text, before) => {
    if (!hasDots(text)) return text
    const at = keys.indexOf(keyOf(text, before))
    // Two can look the same, so each is used once.
    if (at >= 0) {
      keys[at] = ''
      return texts[at]
    }
    throw new Refusal(
      'invalid',
      'To change an address or argument, type its hidden part again too.',
    )
  })
  return mapSecrets(restored, (value, part, name) => {
    if (!hasDots(String(value))) return value
    const values = asObject(stored[part])
    if (value === HIDDEN && Object.hasOwn(values, name)) return values[name]
    throw new Refusal('invalid', `Type the whole value of ${name} again.`)
  })
}

/** For what a server has printed. An address can hold a key too. */
export function blotSecrets(text: string, entry: Params): string {
  const secrets: unknown[] = [entry.url]
  const keep = (value: unknown): string => {
    secrets.push(value, String(value).split(' ').at(-1))
    return HIDDEN
  }
  mapSecrets(entry, keep)
  mapTexts(entry, (each, before) => mapInline(each, keep, before))
  return secrets
    .filter((each) => typeof each === 'string' && each.length >= SHORTEST)
    .map(String)
    .sort((one, other) => other.length - one.length)
    .reduce(
      (rest, each) => rest.replaceAll(each, each === entry.url ? '[address]' : '[secret]'),
      text,
    )
}

export function unsetVariables(entry: Params): string[] {
  const found = JSON.stringify(entry).match(/\$\{[\w:.-]{1,80}\}/g)
  return [...new Set(found)].filter((each) => !KNOWN.test(each))
}

function hasDots(text: string): boolean {
  return text.includes(HIDDEN.charAt(0))
}

/** The address, and each argument with the one before it. */
function mapTexts(entry: Params, change: (text: string, before?: string) => unknown): Params {
  const { url, args } = entry
  const changeArg = (arg: unknown, position: number, all: unknown[]): unknown =>
    typeof arg === 'string' ? change(arg, asText(all[position - 1])) : arg
  return {
    ...entry,
    ...(typeof url === 'string' && { url: change(url) }),
    ...(Array.isArray(args) && { args: args.map(changeArg) }),
  }
}

function mapSecrets(
  entry: Params,
  change: (value: unknown, part: string, name: string) => unknown,
): Params {
  const parts = ['env', 'headers', 'oauth'].flatMap((part) => {
    const values = entry[part]
    if (!isObject(values)) return values && part !== 'oauth' ? [[part, {}]] : []
    const changed = Object.entries(values).map(([name, value]) => [
      name,
      part !== 'oauth' || name === 'clientSecret' ? change(value, part, name) : value,
    ])
    return [[part, Object.fromEntries(changed)]]
  })
  return { ...entry, ...(Object.fromEntries(parts) as Params) }
}
