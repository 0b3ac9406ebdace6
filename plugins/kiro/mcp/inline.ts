// Secrets that stand inside an address or an argument, where only their look gives them away.

/** How the name of such an option, variable or header ends. */
const NAME = '(?:key|token|secret|passw(?:or)?d|auth(?:orization)?|credentials?)'
const OPTION = new RegExp(String.raw`^-[\w-]*${NAME}$`, 'i')
/** Each pattern's group is a secret. */
const PLACES = [
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,500})@/g,
  /:\/\/([^\s/:@]{16,500})@/g,
  new RegExp(String.raw`${NAME}\\?"?[=:] ?\\?"?(?:Bearer |Basic )?([^\s&;"\\]+)`, 'gi'),
  // Such as the part of an address that stands for an account.
  /(?<![\w-])(?=[\w-]{0,500}\d)((?:[\w-]{0,100}[a-z\d]{20}|[a-f\d]{8}(?:-[a-f\d]{4}){4})[\w=-]*)/gi,
]
/** It names a secret, and is none. */
const VARIABLE = /^\$\{[^}]*\}$/

/** `before` is the argument that comes before this one. */
export function mapInline(text: string, change: (secret: string) => string, before = ''): string {
  const changed = (secret: string): string => (VARIABLE.test(secret) ? secret : change(secret))
  if (OPTION.test(before) && /^[^-]/.test(text)) return changed(text)
  return PLACES.reduce(
    (rest, place) =>
      rest.replace(place, (whole, secret: string) => {
        const at = whole.lastIndexOf(secret)
        return whole.slice(0, at) + changed(secret) + whole.slice(at + secret.length)
      }),
    text,
  )
}
