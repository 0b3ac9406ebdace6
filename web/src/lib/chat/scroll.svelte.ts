import { flushSync } from 'svelte'
import { on } from 'svelte/events'

const NEAR_END_PX = 24

/** Keeps a scrolling box at its end as it grows, until the reader goes elsewhere. */
export class Scroll {
  following = $state(true)
  private box?: HTMLElement
  private lastTop = 0

  /** `isWhole` says whether the box holds the very end of what it shows. */
  constructor(private readonly isWhole = (): boolean => true) {}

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

  /** Adds or drops rows without moving what is on screen. Not every browser does that itself. */
  keepPlace(change: () => void): void {
    const { box } = this
    if (!box) return
    const { top } = box.getBoundingClientRect()
    const anchor = this.rows().find((row) => row.getBoundingClientRect().bottom > top)
    const before = anchor?.getBoundingClientRect().top ?? 0
    flushSync(change)
    if (this.following) return this.toEnd()
    // Setting it to what it is would still stop a flick.
    const moved = anchor?.isConnected ? anchor.getBoundingClientRect().top - before : 0
    if (Math.abs(moved) >= 1) box.scrollTop += moved
    this.lastTop = box.scrollTop
  }

  /** How many rows at either end are so far off the screen that they can be dropped. */
  farRows(): { above: number; below: number } {
    const rows = this.rows()
    const isFar = (row: HTMLElement): boolean => {
      const { top, bottom } = row.getBoundingClientRect()
      // What someone is writing in must stay.
      return (bottom < -2 * innerHeight || top > 3 * innerHeight) && !row.querySelector('form')
    }
    const [first, last] = [
      rows.findIndex((row) => !isFar(row)),
      rows.findLastIndex((row) => !isFar(row)),
    ]
    return first < 0 ? { above: 0, below: 0 } : { above: first, below: rows.length - 1 - last }
  }

  /** The elements that each show an item. */
  rows(): HTMLElement[] {
    return [...(this.box?.querySelectorAll<HTMLElement>('[data-seq]') ?? [])]
  }

  private noteScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const gap = scrollHeight - scrollTop - clientHeight
    if (!this.isWhole()) this.following = false
    else if (scrollTop < this.lastTop) this.following = gap < 2
    else if (gap < NEAR_END_PX && (scrollTop > this.lastTop || gap < 2)) this.following = true
    this.lastTop = scrollTop
  }
}
