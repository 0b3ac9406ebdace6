<!-- @component One row of a panel's list, with its button. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { title, note, children }: { title: string; note: string; children: Snippet } = $props()
</script>

<div class="entry" role="group" aria-label={title}>
  <div>
    <p class="verbatim">{title}</p>
    <p class="note">{note}</p>
  </div>
  {@render children()}
</div>

<style>
  .entry {
    display: grid;
    grid-template-columns: minmax(0, 1fr) max-content;
    align-items: center;
    gap: 0.75rem;
    padding-top: 0.75rem;
    border-top: 1px solid var(--line);
  }

  .verbatim {
    font-size: 0.9375rem;
  }
</style>
