<!-- @component A control with its label. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props()
</script>

<label>
  <span>
    {label}
    {#if hint}<span class="note">{hint}</span>{/if}
  </span>
  {@render children()}
</label>

<style>
  label {
    display: grid;
    flex: 1 1 10rem;
    grid-template-columns: minmax(0, 1fr);
    align-self: end;
    gap: 0.2rem;
    font-size: 0.875rem;
  }
</style>
