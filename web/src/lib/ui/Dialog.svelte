<!-- @component A modal box, open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { label, onclose, children }: { label: string; onclose: () => void; children: Snippet } =
    $props()
</script>

<dialog
  class="floating"
  aria-label={label}
  {onclose}
  onclick={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
  {@attach (dialog) => dialog.showModal()}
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
