const MOST_CHARS = 16_000_000

export interface Page {
  /** JSON. */
  text: string
  /** The query of the page that follows. */
  next?: string
}

type Tagged = Page & { etag: string }

/** Answers by their addresses, with their ETags. Those that were used longest ago make room. */
export class PageCache {
  private readonly pages = new Map<string, Tagged>()
  private chars = 0

  get(url: string): Tagged | undefined {
    return this.pages.get(url)
  }

  set(url: string, page: Tagged): void {
    this.delete(url)
    this.pages.set(url, page)
    this.chars += url.length + page.text.length
    for (const oldest of this.pages.keys()) {
      if (this.chars <= MOST_CHARS) break
      this.delete(oldest)
    }
  }

  delete(url: string): void {
    const page = this.pages.get(url)
    if (page) this.chars -= url.length + page.text.length
    this.pages.delete(url)
  }
}
