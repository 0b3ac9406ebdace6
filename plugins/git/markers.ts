// Reads and resolves a file's conflict markers. All text is bytes held as latin1, so none is altered.

export const sides = ['ours', 'theirs', 'both'] as const
export type Side = (typeof sides)[number]

export interface Hunk {
  /** The line of its first marker, from 1. */
  line: number
  ours: string
  theirs: string
}

/** The text between the hunks, which has one piece more than there are hunks. */
export interface Marked {
  between: string[]
  hunks: Hunk[]
}

/** Nothing if the markers can be read in more than one way, or in none. */
export function readMarkers(text: string, size: number): Marked | undefined {
  const marker = new RegExp(
    `^(?:(<{${size}}|>{${size}}|\\|{${size}})(?: |\\r?\\n|$)|={${size}}\\r?\\n)`,
  )
  const marked: Marked = { between: [], hunks: [] }
  let [outside, number] = ['', 0]
  let open: { hunk: Hunk; part: 'ours' | 'base' | 'theirs' } | undefined
  for (const line of text.split(/(?<=\n)/)) {
    number++
    const sign = marker.test(line) ? line[0] : undefined
    if (!open) {
      if (sign === '<') open = { hunk: { line: number, ours: '', theirs: '' }, part: 'ours' }
      else if (sign === '>') return undefined
      else outside += line
    } else if (!sign) {
      if (open.part !== 'base') open.hunk[open.part] += line
    } else if (sign === '|' && open.part === 'ours') open.part = 'base'
    else if (sign === '=' && open.part !== 'theirs') open.part = 'theirs'
    else if (sign === '>' && open.part === 'theirs') {
      marked.between.push(outside)
      marked.hunks.push(open.hunk)
      ;[outside, open] = ['', undefined]
    } else return undefined
  }
  marked.between.push(outside)
  return open ? undefined : marked
}

/** Git ends each side with a line end. `unended` says which sides' files had none. */
export function resolved(
  { between, hunks }: Marked,
  choices: Side[],
  unended: { ours: boolean; theirs: boolean },
): string {
  const pieces = hunks.map(({ ours, theirs }, place) => {
    const choice = choices[place]
    const text = (choice === 'theirs' ? '' : ours) + (choice === 'ours' ? '' : theirs)
    const endsFile = place === hunks.length - 1 && !between.at(-1)
    const last = choice === 'ours' || (choice === 'both' && !theirs) ? 'ours' : 'theirs'
    return endsFile && unended[last] ? text.replace(/\r?\n$/, '') : text
  })
  return between.map((text, place) => text + (pieces[place] ?? '')).join('')
}
