import { chatPath } from '../../api.ts'
import { LONG, request } from '../../request.ts'

export interface Tab {
  id: string
  number: number
}

export interface Size {
  cols: number
  rows: number
}

export type Frame =
  | ({ type: 'screen'; text: string } & Size)
  | ({ type: 'size' } & Size)
  | { type: 'output'; text: string }
  | { type: 'beat' }

export function terminalsPath(chat: string): string {
  return `${chatPath(chat)}/terminals`
}

export const terminals = {
  list: (chat: string) => request<{ terminals: Tab[] }>(terminalsPath(chat)),
  open: (chat: string) => request<Tab>(terminalsPath(chat), { cols: 80, rows: 24 }, LONG),
  close: (chat: string, id: string) =>
    request(`${terminalsPath(chat)}/${id}`, undefined, { method: 'DELETE' }),
}
