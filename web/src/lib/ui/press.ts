/** The second half of a double click lands on whatever has taken the place of the first's button. */
export function isRepeat(click: MouseEvent): boolean {
  return click.detail > 1
}
