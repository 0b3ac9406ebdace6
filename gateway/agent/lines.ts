import type { Readable } from 'node:stream'

/** Calls `onLine` for each line, synchronously. Gives up on a line longer than `maxChars`. */
export function readLines(
  input: Readable,
  maxChars: number,
  onLine: (line: string) => void,
  onTooLong: () => void,
): void {
  let rest = ''
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ''
    for (const line of lines) onLine(line)
    if (rest.length <= maxChars) return
    rest = ''
    input.destroy()
    onTooLong()
  })
  input.on('end', () => onLine(rest))
}
