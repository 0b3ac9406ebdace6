const watchers = new WeakMap<Element, (isNear: boolean) => void>()

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) watchers.get(target)?.(isIntersecting)
  },
  // The second margin reaches into boxes that scroll, such as the conversation.
  { rootMargin: '200px', scrollMargin: '200px' },
)

/** Tells whenever an element comes near the screen or leaves it. Returns a way to stop. */
export function watchNear(element: Element, tell: (isNear: boolean) => void): () => void {
  watchers.set(element, tell)
  observer.observe(element)
  return () => observer.unobserve(element)
}

/** Calls back once, when an element comes near the screen. Returns a way to stop waiting. */
export function whenNear(element: Element, then: () => void): () => void {
  const stop = watchNear(element, (isNear) => {
    if (!isNear) return
    stop()
    then()
  })
  return stop
}
