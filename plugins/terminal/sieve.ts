/* oxlint-disable no-control-regex -- Control codes are what this file is about. */

const SEQUENCE = new RegExp(
  [
    /\x1b\[(?<params>[<-?]?[0-;]{0,128})(?<final>[ -/]{0,2}[@-~])/,
    /\x1b[\]PX^_][^\x07\x18\x1a\x1b]*(?:[\x07\x18\x1a]|\x1b\\|(?=\x1b[^]))/,
    /(?<plain>\x1b(?:[ -/]{1,2}[0-~]|(?![[\]PX^_])[0-~]))/,
    /(?<openString>\x1b[\]PX^_])[^\x1b]*(?<ending>\x1b?)$/,
    /(?<open>\x1b(?:\[[0-?]{0,128})?[ -/]{0,2}$)/,
    /[\x1b\x7f-\x9f]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)

/** These repeat their work as often as their number says, which may be two billion times. */
const COUNTED = /^[ILMSTZ^b]$/
const MOST_REPEATS = 500

/** Marks pile up in one cell, so the screen's size does not bound them. */
const MARK = String.raw`[\p{M}\p{Cf}\u1160-\u11ff]`
const PILE = new RegExp(`(?<=${MARK}{8})${MARK}+`, 'gu')
const REPEATED_MARK = new RegExp(String.raw`(?<=${MARK})(?:\x1b\[[0-;]*b)+`, 'gu')

/**
 * Makes a program's output safe to draw. Every string sequence goes, and with them clipboard
 * writes, links and titles. The rest come out whole, so a screen can be saved between any two parts.
 */
export class Sieve {
  private unfinished = ''
  private last = ''

  pass(part: string): string {
    const text = this.unfinished + part
    this.unfinished = ''
    const sifted = text.replace(SEQUENCE, (whole, ...rest) =>
      this.sift(whole, rest.at(-1) as Record<string, string | undefined>),
    )
    // With the end of the last part, since a pile may also grow by a little in each.
    const passed = (this.last + sifted)
      .replace(REPEATED_MARK, '')
      .replace(PILE, '')
      .slice(this.last.length)
    this.last = (this.last + passed).slice(-16)
    return passed
  }

  private sift(whole: string, groups: Record<string, string | undefined>): string {
    const { params = '', final, plain, openString, ending, open } = groups
    if (openString) this.unfinished = openString + ending
    if (open) this.unfinished = open
    if (!final) return plain ?? ''
    if (!COUNTED.test(final)) return whole
    return `\x1b[${params.replace(/\d+/g, (count) => String(Math.min(Number(count), MOST_REPEATS)))}${final}`
  }
}
