<!-- @component A line that opens. What is inside costs nothing until then. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import type { Snippet } from 'svelte'

  interface Props {
    /** How it stands until the reader opens or closes it. */
    open?: boolean
    summary: Snippet
    children: Snippet
  }

  const { open = false, summary, children }: Props = $props()
  let chosen = $state<boolean>()
  const shown = $derived(chosen ?? open)
</script>

<div>
  <button type="button" aria-expanded={shown} onclick={() => (chosen = !shown)}>
    {@render summary()}
    <span class="chevron"><ChevronRight size={14} /></span>
  </button>
  {#if shown}
    <div class="stack inside">{@render children()}</div>
  {/if}
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    max-width: 100%;
    min-height: calc(var(--target) - 0.5rem);
    padding: 0;
    border: 0;
    border-radius: 6px;
    background: none;
    color: var(--muted);
    font-size: 0.875rem;
    text-align: left;
    cursor: pointer;
  }

  button:hover {
    color: var(--ink);
  }

  .chevron {
    display: flex;
    transition: rotate 0.12s;
  }

  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }

  .inside {
    --gap: 0.5rem;
    margin: 0.25rem 0 0 7px;
    padding-left: 1rem;
    border-left: 1px solid var(--line);
  }
</style>
