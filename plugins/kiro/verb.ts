/** A command's first word in lower case, as phones capitalise it, and the rest. */
export function splitVerb(args: string): [verb: string, rest: string] {
  const [first = ''] = args.split(/\s/, 1)
  return [first.toLowerCase(), args.slice(first.length).trim()]
}
