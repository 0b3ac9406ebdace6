// The secrets of a server's entry: the values of its variables and headers, and its client secret.
import { asObject, isObject, Refusal, type Params } from '../../../gateway/api.ts'

const HIDDEN = '••••••••'
/** What a chat's environment has. */
const KNOWN = /^\$\{(HOME|PATH|TMPDIR|LANG|TZ|\w+_proxy|\w+_PROXY)\}$/
/** Anything shorter is a setting such as `true`, and would blot out ordinary words. */
const SHORTEST = 6

export function hideSecrets(entry: Params): Params {
  return mapSecrets(entry, (value) => (value === '' ? value : HIDDEN))
}

/** What an edit has left hidden keeps its value. */
export function restoreSecrets(entry: Params, stored: Params): Params {
  return mapSecrets(entry, (value, part, name) => {
    if (!String(value).includes(HIDDEN.charAt(0))) return value
    const values = asObject(stored[part])
    if (value === HIDDEN && Object.hasOwn(values, name)) return values[name]
    throw new Refusal('invalid', `Type the whole value of ${name} again.`)
  })
}

/** For what a server has printed. An address can hold a key too. */
export function blotSecrets(text: string, entry: Params): string {
  const secrets: unknown[] = [entry.url]
  mapSecrets(entry, (value) => secrets.push(value, String(value).split(' ').at(-1)))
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
