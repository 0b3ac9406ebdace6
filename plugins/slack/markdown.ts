// The agent's Markdown, which Slack lays out by itself in a stream.

const PING = /<(?=@[UW]|!(?:channel|here|everyone|group|subteam))/gi
/** What the next words could make into a ping, or half of a character. */
const UNFINISHED = /<(?:@|![a-z]{0,7})?$|[\ud800-\udbff]$/i
const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)$/gm

/** An unseen character breaks each ping. An escape would show as such within code. */
export function defuse(markdown: string): string {
  return markdown.toWellFormed().replace(PING, '<\u200b')
}

/** As much of a growing text as can be sent now. */
export function settled(markdown: string): string {
  return markdown.replace(UNFINISHED, '')
}

/** The start of a text that fits, ending with a line or else a word. Without either, nothing. */
export function fitting(text: string, bytes: number, mayCutWords: boolean): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(bytes, 0)))
  if (read === text.length) return text
  const head = text.slice(0, read)
  const end = head.lastIndexOf('\n') + 1 || head.lastIndexOf(' ') + 1
  return mayCutWords && end < read / 2 ? head : head.slice(0, end)
}

/** The line that opens the code block in which a text ends, so that a new message can go on in it. */
export function openFence(markdown: string): string {
  let open: { marks: string; language: string } | undefined
  for (const [, marks = '', rest = ''] of markdown.matchAll(FENCE)) {
    if (!open && !rest.includes('`')) open = { marks, language: /^\w{0,20}/.exec(rest)?.[0] ?? '' }
    else if (open && marks.startsWith(open.marks) && !rest.trim()) open = undefined
  }
  return open ? `${open.marks.slice(0, 20)}${open.language}\n` : ''
}
