export interface Flag {
  /** With its dashes. */
  name: string
  value?: string
  /** The arguments that would give this flag alone. */
  args: string[]
}

export interface Options {
  flags: Flag[]
  operands: string[]
  /** How many of the operands come before a `--`. */
  beforeDashes: number
  /** The first flag that is not known. Whatever follows it may have been misread. */
  unknown?: string
  has(...names: string[]): boolean
  values(...names: string[]): string[]
}

/**
 * Makes a reader of arguments in the GNU style. `known` lists flags, apart by spaces: `-abc` for
 * three without a value, `-n=` or `--lines=` for one that takes a value, `--color?` for one that
 * may have one attached, and `-#` for a number such as `-20`. Abbreviations are not known.
 */
export function optionReader(known: string): (args: string[]) => Options {
  const takes = new Map<string, string>()
  for (const entry of known.split(/\s+/).filter(Boolean)) {
    const [, name = '', mark = ''] = /^(.*?)([=?]?)$/.exec(entry) ?? []
    const names = name.startsWith('--') ? [name] : Array.from(name.slice(1), (one) => `-${one}`)
    for (const one of names) takes.set(one, mark)
  }

  return (args) => {
    const flags: Flag[] = []
    const operands: string[] = []
    let unknown: string | undefined
    const rest = args.values()
    const add = (name: string, attached: string | undefined): void => {
      const mark = takes.get(name)
      if (mark === undefined || (mark === '' && attached !== undefined)) unknown ??= name
      else if (attached !== undefined) {
        flags.push({
          name,
          value: attached,
          args: [name + (name[1] === '-' ? '=' : '') + attached],
        })
      } else if (mark === '=') {
        const value = rest.next().value ?? ''
        // Git, for one, looks for some flags before it pairs the others with their values.
        if (/^-\D/.test(value) && name !== '-e' && name !== '--regexp') unknown ??= value
        flags.push({ name, value, args: [name, value] })
      } else flags.push({ name, args: [name] })
    }

    for (let arg = rest.next().value; arg !== undefined && arg !== '--'; arg = rest.next().value) {
      if (!/^-./s.test(arg)) operands.push(arg)
      else if (/^-\d+$/.test(arg) && takes.has('-#')) flags.push({ name: arg, args: [arg] })
      else if (arg.startsWith('--')) {
        const [name = '', value] = arg.split(/=(.*)/s)
        add(name, value)
      } else {
        for (let at = 1; at < arg.length; at++) {
          const name = `-${arg[at]}`
          add(name, (takes.get(name) && arg.slice(at + 1)) || undefined)
          if (takes.get(name)) break
        }
      }
    }
    const named = (names: string[]) => flags.filter(({ name }) => names.includes(name))
    return {
      flags,
      beforeDashes: operands.length,
      operands: [...operands, ...rest],
      unknown,
      has: (...names) => named(names).length > 0,
      values: (...names) => named(names).flatMap(({ value }) => value ?? []),
    }
  }
}

/** Makes a test of whether a flag is in a list, which is written as for `optionReader`. */
export function among(known: string): (flag: Flag) => boolean {
  const read = optionReader(known)
  return ({ name }) => !read([name]).unknown
}
