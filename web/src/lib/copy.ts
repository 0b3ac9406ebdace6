/** Puts a text on the clipboard. Call it from a click or a key press. */
export async function copy(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text)

  // Over plain HTTP from another machine, browsers offer only the old way: copying a selection.
  const focused = document.activeElement as HTMLElement | null
  const field = document.createElement('textarea')
  Object.assign(field, { value: text, readOnly: true, className: 'unseen' })
  // Beside the focus, because a dialog lets nothing outside it be selected.
  ;(focused?.closest('dialog, [role=dialog], [role=menu]') ?? document.body).append(field)
  field.style.position = 'fixed'
  field.select()
  const copied = document.execCommand('copy')
  field.remove()
  focused?.focus({ preventScroll: true })
  if (!copied) throw new Error('The browser refused to copy. Select the text and copy it yourself.')
}
