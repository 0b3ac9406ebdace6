/** Cuts text to `max` UTF-16 units, marking the cut and leaving no half of a character behind. */
export function shorten(text: string, max: number): string {
  if (text.length <= max) return text
  return text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '') + '…'
}

export function oneLine(text: string, max: number): string {
  return shorten(text.trim().replace(/\s+/g, ' '), max)
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
}

export function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds} s`
  return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ''}`
}

export function credits(amount: number): string {
  return Number.isInteger(amount) ? count(amount, 'credit') : `${amount.toFixed(2)} credits`
}

/** The first few of a list, and how many more there are. */
export function some(names: string[], limit = 10): string {
  const more = names.length > limit ? ` and ${names.length - limit} more` : ''
  return names.slice(0, limit).join(', ') + more
}
