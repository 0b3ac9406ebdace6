/** An attachment for the current one of a row of tabs, which may be wider than a phone. */
export function reveal(tab: HTMLElement): void {
  tab.scrollIntoView({ block: 'nearest', inline: 'nearest' })
}
