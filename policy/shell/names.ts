// The paths and addresses that text plainly names, where it is not known what is done with it.

const MAX_NAME_CHARS = 1000

/** An argument as a whole, and what follows a sign as in `--file=a`, `-fa`, `@a` or `HEAD:a`. */
export function namesInArgument(arg: string): string[] {
  if (/^https?:\/\//i.test(arg)) return [arg]
  return [arg, arg.replace(/^-\w/, ''), ...arg.split(/[=@:,]/), arg.replace(/^[^=]*=/, '')].filter(
    isName,
  )
}

/** Every run of the characters that names are made of, in any language. `f().key` holds none. */
export function namesInCode(code: string): string[] {
  const plain = code.replace(/\$\{?HOME\}?/g, '~').replace(/\$\{?PWD\}?/g, '.')
  const runs = [plain, ...unfolded(plain)].flatMap(
    (text) => text.match(/https?:\/\/[^\s'"`<>()]+|([\])?!]\.)?[\p{L}\p{N}_.~/+-]+/gu) ?? [],
  )
  return runs.filter(isName)
}

/** What a word such as `.e{n,}v` stands for. */
function unfolded(word: string): string[] {
  if (word.length > MAX_NAME_CHARS || /\s/.test(word)) return []
  const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(word) ?? []
  return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? []
}

function isName(text: string): boolean {
  return text !== '' && text.length <= MAX_NAME_CHARS && !/^-|\n/.test(text)
}
