import type { Card, FileChange, FileDiff } from '../chat/events.ts'

/** Controls, marks of direction, whatever has no shape, and blanks that pass for a space. */
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu
/** This one makes the sign before it an emoji, and so shows. */
const EMOJI_FORM = /^\p{Emoji}\ufe0f/u

/** A card as people see it: characters that hide or reorder text are spelt out. */
export function shown(card: Card): Card {
  return {
    ...card,
    title: reveal(card.title),
    text: card.text && card.kind === 'permission' ? reveal(card.text) : card.text,
    command: card.command && reveal(card.command),
    input: card.input && reveal(card.input),
    reason: card.reason && reveal(card.reason),
    paths: card.paths?.map(revealName),
    diffs: card.diffs?.map(shownDiff),
    files: card.files?.map(shownChange),
    choices: card.choices.map((choice) =>
      choice.always ? { ...choice, description: reveal(choice.description ?? '') } : choice,
    ),
  }
}

export function shownDiff({ path, patch }: FileDiff): FileDiff {
  return { path: revealName(path), patch: reveal(patch.replace(/\r$/gm, '')) }
}

export function shownChange<Change extends FileChange>(change: Change): Change {
  return { ...change, path: revealName(change.path), from: change.from && revealName(change.from) }
}

export function reveal(text: string): string {
  return text.replace(HIDDEN, (character, at: number) =>
    character === '\ufe0f' && isEmojiForm(text, at) ? character : spell(character),
  )
}

/** A name with a line break in it would pass for two. */
export function revealName(name: string): string {
  return reveal(name).replace(/[\n\t]/g, spell)
}

/** The name that was spelt out, for finding its file. Only what could have been spelt is read back. */
export function realName(shownName: string): string {
  return shownName.replace(/⟨U\+((?:10|[\dA-F])?[\dA-F]{4})⟩/g, (spelt, code: string) => {
    const character = String.fromCodePoint(parseInt(code, 16))
    return revealName(character) === spelt ? character : spelt
  })
}

function isEmojiForm(text: string, at: number): boolean {
  const sign = Array.from(text.slice(Math.max(at - 2, 0), at)).at(-1) ?? ''
  return sign > '\x7f' && EMOJI_FORM.test(sign + text[at])
}

function spell(character: string): string {
  const code = character.codePointAt(0) ?? 0
  return `⟨U+${code.toString(16).toUpperCase().padStart(4, '0')}⟩`
}
