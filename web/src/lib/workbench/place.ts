// Which panel is open, and on what, is in the page's address: /chats/:id?panel=files&path=a.ts#L12
import { goto } from '$app/navigation'
import { page } from '$app/state'

/** What each panel is given. One that has been opened stays on the page, hidden, until the chat is left. */
export interface PanelProps {
  chat: string
  active: boolean
}

export function currentPanel(): string | null {
  return page.url.searchParams.get('panel')
}

/** With no panel, it is the chat alone. */
export function panelPath(panel?: string, params: Record<string, string> = {}, hash = ''): string {
  const query = panel ? `?${new URLSearchParams({ panel, ...params })}` : ''
  return page.url.pathname + query + hash
}

export function openPanel(...place: Parameters<typeof panelPath>): Promise<void> {
  return goto(panelPath(...place), { reset: false })
}
