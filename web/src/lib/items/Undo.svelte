<!-- @component Turns were taken back, or brought back. -->
<script lang="ts">
  import UndoArrow from '@lucide/svelte/icons/undo-2'
  import type { ItemOf } from '../gateway.ts'
  import Picks from './Picks.svelte'

  const { undo, redone }: { undo: ItemOf<'undo'>; redone: boolean } = $props()
</script>

<div class="undo">
  <UndoArrow size={18} />
  <div class="stack">
    <p class="verbatim">{undo.text}</p>
    {#if !redone}<Picks picks={undo.picks} />{/if}
  </div>
</div>

<style>
  .undo {
    --gap: 0.5rem;
    display: flex;
    gap: 0.5rem;
    padding: 0.8rem 0.9rem;
    border-radius: 0.8rem;
    background: var(--sunken);
    font-size: 0.9375rem;
  }

  .undo > :global(svg) {
    margin-top: 2px;
    color: var(--muted);
  }
</style>
