type Module = typeof import('./Rendered.svelte')

/** The code that reads and draws Markdown. It is a third of the app, so a page shows without it. */
class Reader {
  module = $state.raw<Module>()
  failed = $state(false)
  private loading?: Promise<unknown>

  load(): Promise<unknown> {
    return (this.loading ??= import('./Rendered.svelte').then(
      (module) => (this.module = module),
      () => {
        this.failed = true
        this.loading = undefined
      },
    ))
  }

  /** For when the page has nothing else to do, and a text is likely to come. */
  async prepare(): Promise<void> {
    if (this.loading) return
    await this.load()
    setTimeout(() => this.module?.rehearse())
  }
}

export const reader = new Reader()
