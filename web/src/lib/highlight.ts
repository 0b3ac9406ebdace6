const MOST_MARKS = 2000

/** Matches any of these, as they are written and in any case. */
export function patternOf(terms: string[]): RegExp {
  return new RegExp(terms.map((term) => RegExp.escape(term)).join('|'), 'giu')
}

/** Marks the matches in an element, however it changes, until the result is called. */
export function highlight(within: Element, pattern: RegExp): () => void {
  const marks = new Highlight()
  function mark(): void {
    marks.clear()
    const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT)
    for (let node = walker.nextNode(); node && marks.size < MOST_MARKS; node = walker.nextNode()) {
      for (const { 0: text, index } of (node.nodeValue ?? '').matchAll(pattern)) {
        const ends = { startOffset: index, endOffset: index + text.length }
        marks.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }))
      }
    }
  }
  const changes = new MutationObserver(mark)
  changes.observe(within, { subtree: true, childList: true, characterData: true })
  CSS.highlights.set('found', marks)
  mark()
  return () => {
    changes.disconnect()
    marks.clear()
  }
}
