<!-- @component A panel's bar of controls, and its content, which scrolls below. -->
<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import type { Snippet } from 'svelte'

  interface Props {
    refresh: () => unknown
    bar: Snippet
    foot?: Snippet
    children: Snippet
  }

  const { refresh, bar, foot, children }: Props = $props()
</script>

<div class="frame">
  <div class="bar">
    {@render bar()}
    <button class="button quiet icon" aria-label="Refresh" onclick={() => refresh()}>
      <RefreshCw size={18} />
    </button>
  </div>
  <div class="scroll"><div class="stack">{@render children()}</div></div>
  {@render foot?.()}
</div>

<style>
  .frame {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 0.375rem;
    padding: 0.5rem 0.25rem 0.5rem 0.75rem;
    border-bottom: 1px solid var(--line);
  }

  .scroll {
    position: relative;
    overflow-y: auto;
  }

  .stack {
    --gap: 0.75rem;
    padding: 0.75rem 0.75rem max(0.75rem, env(safe-area-inset-bottom));
  }

  .frame :global(textarea) {
    width: 100%;
    min-height: 4.5rem;
    max-height: 40dvh;
    padding: 0.5rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--page);
    font: 1rem/1.4 var(--sans);
    field-sizing: content;
    resize: none;
  }
</style>
