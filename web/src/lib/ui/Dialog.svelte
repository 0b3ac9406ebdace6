<!-- @component A modal box, open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    /** Whether a press beside it closes it. That is for menus, which have nothing to lose. */
    light?: boolean
    /** While it is held, closing only hides it. It comes back afterwards, as with a failure to show. */
    held?: boolean
    onclose: () => void
    children: Snippet
  }

  const { label, light, held, onclose, children }: Props = $props()
  let box: HTMLDialogElement
  let pressed: EventTarget | null

  function show(dialog: HTMLDialogElement): void {
    if (!held && !dialog.open) dialog.showModal()
  }

  /** Safari has no `closedby`. A drag from inside also ends in a click on the backdrop. */
  function onclick({ target }: MouseEvent): void {
    if (light && target === box && pressed === box) box.close()
  }
</script>

<dialog
  class="floating"
  aria-label={label}
  bind:this={box}
  onclose={() => held || onclose()}
  onpointerdown={({ target }) => (pressed = target)}
  {onclick}
  {@attach show}
>
  <div>{@render children()}</div>
</dialog>

<style>
  dialog {
    width: min(var(--width, 26rem), 100vw - 1rem);
    max-width: none;
    --top: max(0.5rem, env(safe-area-inset-top), min(14dvh, 100vw - 30rem));
    max-height: calc(100dvh - var(--top) - 0.5rem);
    margin: var(--top) auto auto;
    padding: 0;
  }

  dialog::backdrop {
    background: var(--shade);
  }
</style>
