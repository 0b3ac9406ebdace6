// A forge acts on some words, in the name of the token's owner. An agent's words must only be read.
import { Marked } from 'marked'

/** An at sign, however it is spelt, unless it is within an address. */
const MENTION = /(?<![a-z\d]|https?:\/\/[\w./-]*\/)(@|&#0*64;|&#x0*40;|&commat;)(?=[^\s\u2060])/gi
const CODE_OR_MENTION = new RegExp(`^ *\`{3}[^]*?^ *\`{3}|\`[^\`\\n]+\`|${MENTION.source}`, 'gim')
const REFERENCE = String.raw`[\w./-]*[#!]\d|GH-\d|https?://\S+/(issues|pulls?|work_items)/\d`
const CLOSING = new RegExp(
  String.raw`(?<![a-z])(clos|fix|resolv|implement|reopen)(e|es|ed|s|ing)?` +
    String.raw`(?=[\s:*_]+(issues? +)?\[?(${REFERENCE}))`,
  'gi',
)

/** For a title, which is also a commit's message, where a backtick makes no code. */
export function harmlessLine(line: string): string {
  return withoutClosing(withoutMentions(line))
}

/** Code calls nobody and may be copied, so it stays as it is, where it is sure to be code. */
export function harmlessMarkdown(text: string): string {
  const gentle = text.replace(CODE_OR_MENTION, (found, sign) => (sign ? `${found}\u2060` : found))
  return withoutClosing(callsAnyone(gentle) ? withoutMentions(text) : gentle)
}

function withoutMentions(text: string): string {
  return text.replace(MENTION, '$1\u2060')
}

function callsAnyone(markdown: string): boolean {
  const mentionsIn = (text: string): number => text.match(MENTION)?.length ?? 0
  const marked = new Marked()
  let inCode = 0
  void marked.walkTokens(marked.lexer(markdown), ({ type, raw }) => {
    if (type === 'code' || type === 'codespan') inCode += mentionsIn(raw)
  })
  return mentionsIn(markdown) > inCode
}

/** `Fixes #12` would close that issue at the merge. Some forges heed it even in code. */
function withoutClosing(text: string): string {
  return text.replace(CLOSING, (word) => (/^[A-Z]/.test(word) ? 'Addresses' : 'addresses'))
}
