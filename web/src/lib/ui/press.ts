/** The second half of a double click lands on whatever has taken the place of the first's button. */
export function isRepeat(click: MouseEvent): boolean {
  return click.detail > 1
}

/** For a button in a dialog, which it closes as Escape would. */
export function closeAround({ currentTarget }: { currentTarget: Element }): void {
  currentTarget.closest('dialog')?.close()
}
