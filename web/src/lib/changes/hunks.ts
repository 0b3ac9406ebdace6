export interface Patch {
  patch: string
  binary: boolean
  cut: boolean
}

export interface Line {
  /** `@` is a hunk's heading, or git's remark on a missing line end. */
  sign: '+' | '-' | ' ' | '@'
  text: string
  /** Its number in each version that has it. */
  before?: number
  after?: number
}

const LINE_CHARS = 2000

export function linesOf(patch: string): Line[] {
  let [before, after] = [0, 0]
  return (patch ? patch.split('\n') : []).map((whole): Line => {
    const more = whole.length - LINE_CHARS
    const line = more > 0 ? `${whole.slice(0, LINE_CHARS)}… (${more} more characters)` : whole
    const [sign, text] = [line[0], line.slice(1)]
    if (sign === '+') return { sign, text, after: after++ }
    if (sign === '-') return { sign, text, before: before++ }
    if (sign === ' ') return { sign, text, before: before++, after: after++ }
    const heading = /^@@ -(\d+)\S* \+(\d+)/.exec(line)
    if (heading) [before, after] = [Number(heading[1]), Number(heading[2])]
    return { sign: '@', text: line }
  })
}

/** Rows of two, where what was removed stands beside what took its place. A heading is alone. */
export function sideBySide(lines: Line[]): (Line | undefined)[][] {
  const rows: (Line | undefined)[][] = []
  let unpaired = 0
  for (const line of lines) {
    if (line.sign === '-') rows.push([line, undefined])
    else if (line.sign === '+') {
      while (rows[unpaired]?.length === 1) unpaired++
      ;(rows[unpaired++] ??= [undefined, undefined])[1] = line
    } else {
      rows.push(line.sign === ' ' ? [line, line] : [line])
      if (!line.text.startsWith('\\') || line.sign === ' ') unpaired = rows.length
    }
  }
  return rows
}
