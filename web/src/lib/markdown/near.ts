const waiting = new WeakMap<Element, () => void>()

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue
      observer.unobserve(target)
      waiting.get(target)?.()
    }
  },
  // The second margin reaches into boxes that scroll, such as the conversation.
  { rootMargin: '400px', scrollMargin: '400px' },
)

/** Calls back once, when an element comes near the screen. Returns a way to stop waiting. */
export function whenNear(element: Element, then: () => void): () => void {
  waiting.set(element, then)
  observer.observe(element)
  return () => observer.unobserve(element)
}
