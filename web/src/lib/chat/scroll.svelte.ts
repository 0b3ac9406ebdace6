import { flushSync } from 'svelte'
import { on } from 'svelte/events'

const NEAR_END_PX = 24

/** Keeps a scrolling box at its end as it grows, until the reader goes elsewhere. */
export class Scroll {
  following = $state(true)
  private box?: HTMLElement
  private lastTop = 0

  /** An attachment for the box, whose one child holds all that grows. */
  readonly attach = (box: HTMLElement): (() => void) => {
    this.box = box
    const sizes = new ResizeObserver(() => {
      // A scroll event comes a frame late, and the reader must not be pulled back meanwhile.
      this.noteScroll(box)
      if (this.following) this.toEnd()
    })
    for (const element of [box, ...box.children]) sizes.observe(element)
    const listeners = [
      on(box, 'scroll', () => this.noteScroll(box), { passive: true }),
      // Whoever opens a fold wants to read it from its top.
      on(
        box,
        'click',
        ({ target }) => {
          if ((target as Element).closest('[aria-expanded=false]')) this.following = false
        },
        { capture: true },
      ),
    ]
    return () => {
      sizes.disconnect()
      for (const off of listeners) off()
    }
  }

  toEnd(): void {
    this.following = true
    if (!this.box) return
    this.box.scrollTop = this.box.scrollHeight
    this.lastTop = this.box.scrollTop
  }

  /** Adds something above without moving what is on screen. Not every browser does that itself. */
  keepPlace(change: () => void): void {
    const { box } = this
    if (!box) return
    const fromEnd = box.scrollHeight - box.scrollTop
    flushSync(change)
    box.scrollTop = box.scrollHeight - fromEnd
  }

  private noteScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const gap = scrollHeight - scrollTop - clientHeight
    if (scrollTop < this.lastTop) this.following = gap < 2
    else if (gap < NEAR_END_PX && (scrollTop > this.lastTop || gap < 2)) this.following = true
    this.lastTop = scrollTop
  }
}
