/** Round values from zero to at least `peak`, in at most four steps. */
export function ticksUpTo(peak: number): number[] {
  const rough = (peak || 1) / 4
  const unit = 10 ** Math.floor(Math.log10(rough))
  const step = unit * ([1, 2, 2.5, 5].find((times) => times * unit >= rough) ?? 10)
  return Array.from({ length: Math.ceil((peak || 1) / step) + 1 }, (_, count) => count * step)
}

/** The gateway's day, which the browser's own time zone must not move. */
export function dayName(day: string, weekday?: 'short'): string {
  const parts = { weekday, day: 'numeric', month: 'short', timeZone: 'UTC' } as const
  return new Date(day).toLocaleDateString(undefined, parts)
}
