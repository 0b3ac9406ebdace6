import { beforeNavigate } from '$app/navigation'
import { page } from '$app/state'

/** Asks before a page with an unsaved edit is left. Its other tabs keep the edit. */
export function askIfUnsaved(isEdited: () => boolean, question: string): void {
  beforeNavigate(({ to, willUnload, cancel }) => {
    if (!isEdited() || (!willUnload && to?.url.pathname === page.url.pathname)) return
    // When the page itself would go, cancelling makes the browser ask.
    if (willUnload || !confirm(question)) cancel()
  })
}
