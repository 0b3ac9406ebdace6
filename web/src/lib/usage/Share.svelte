<!-- @component A name and a figure over a bar. The bar only repeats the figure. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { share, figure, children }: { share: number; figure: string; children: Snippet } = $props()
</script>

<div>
  <p>
    <span class="one-line">{@render children()}</span>
    <span class="note">{figure}</span>
  </p>
  <svg width="100%" height="6" aria-hidden="true">
    <rect width="{Math.min(share || 0, 1) * 100}%" height="6" rx="3" />
  </svg>
</div>

<style>
  p {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 1rem;
    font-size: 0.9375rem;
  }

  .note {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  svg {
    display: block;
    margin-top: 0.25rem;
    border-radius: 3px;
    background: var(--hover);
    fill: var(--accent);
  }
</style>
