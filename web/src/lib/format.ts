import { UNTITLED } from './gateway.ts'

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]

// Making one takes far longer than using it.
let moments: Intl.DateTimeFormat | undefined
let days: Intl.DateTimeFormat | undefined

export function titleOf(chat: { title: string | null } | undefined): string {
  return chat?.title ?? UNTITLED
}

/** Whoever writes in a browser is the one who reads there, and needs no name. */
export function nameOf({ id, name }: { id: string; name: string }): string {
  return id.startsWith('browser:') ? '' : name
}

export function capitalised(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1)
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  const minutes = Math.floor(seconds / 60)
  if (!minutes) return `${seconds} s`
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

/** How long a turn took. */
export function took(ms: number): string {
  return ms < 1000 ? 'under 1 s' : duration(ms)
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`
}

export function moment(at: number): string {
  moments ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
  return moments.format(at)
}

export function credits(amount: number): string {
  return `${amount.toFixed(2)} credits`
}

export function age(at: number, now: number): string {
  const ms = now - at
  if (ms < MINUTE) return 'now'
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`
  if (ms < DAY) return `${Math.floor(ms / HOUR)} h`
  days ??= new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' })
  return days.format(at)
}

/** Joins the facts that are known. */
export function dotted(...facts: (string | false | undefined | null)[]): string {
  return facts.filter(Boolean).join(' · ')
}

export function waited(ms: number): string {
  if (ms < MINUTE) return 'Just asked'
  if (ms < HOUR) return `Waiting ${Math.floor(ms / MINUTE)} min`
  if (ms < 2 * DAY) return `Waiting ${Math.floor(ms / HOUR)} h`
  return `Waiting ${Math.floor(ms / DAY)} days`
}

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`
}
