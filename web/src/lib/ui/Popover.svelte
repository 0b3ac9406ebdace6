<!-- @component What a button with `popovertarget` opens, beside it. It costs nothing until then. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    id: string
    label: string
    /** In pixels, where the screen has room. */
    width?: number
    open?: boolean
    children: Snippet
  }

  const GAP = 8
  let { id, label, width: wanted = 340, open = $bindable(false), children }: Props = $props()
  let box: HTMLElement

  $effect(() => {
    if (!open) box.hidePopover()
  })

  /** On whichever side of its button there is more room. */
  function onbeforetoggle({ newState }: ToggleEvent): void {
    open = newState === 'open'
    const from = document.querySelector(`[popovertarget="${id}"]`)?.getBoundingClientRect()
    if (!open || !from) return
    const isBelow = from.top < innerHeight / 2
    const width = Math.min(wanted, innerWidth - 2 * GAP)
    const left = Math.max(GAP, from.left < innerWidth / 2 ? from.left : from.right - width)
    const near = (isBelow ? from.bottom : innerHeight - from.top) + GAP
    Object.assign(box.style, {
      width: `${width}px`,
      maxHeight: `${innerHeight - near - GAP}px`,
      inset: 'auto',
      left: `${Math.min(left, innerWidth - width - GAP)}px`,
      [isBelow ? 'top' : 'bottom']: `${near}px`,
    })
  }
</script>

<div
  {id}
  class="floating"
  popover="auto"
  role="group"
  aria-label={label}
  bind:this={box}
  {onbeforetoggle}
>
  {#if open}{@render children()}{/if}
</div>
