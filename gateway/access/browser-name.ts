// Most browsers name others too, so the order counts.
const BROWSERS = {
  Edge: /\bEdg(A|iOS)?\//,
  Opera: /\bOPR\//,
  'Samsung Internet': /SamsungBrowser\//,
  Firefox: /Firefox\/|FxiOS\//,
  Chrome: /Chrome\/|CriOS\//,
  Safari: /Safari\//,
}
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  Mac: /Macintosh/,
  Linux: /Linux/,
}

/** Only from these fixed words, so that a stranger cannot put their own before an owner. */
export function browserName(userAgent: string): string {
  const find = (known: Record<string, RegExp>): string | undefined =>
    Object.entries(known).find(([, pattern]) => pattern.test(userAgent))?.[0]
  const system = find(SYSTEMS)
  return `${find(BROWSERS) ?? 'An unknown browser'}${system ? ` on ${system}` : ''}`
}
