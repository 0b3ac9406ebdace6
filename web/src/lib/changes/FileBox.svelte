<!-- @component A changed file's line, with its buttons, which opens to show the change. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import Pencil from '@lucide/svelte/icons/pencil'
  import type { Snippet } from 'svelte'
  import { realName } from '../gateway.ts'
  import { fileLink } from '../workbench/link.ts'

  interface Props {
    path: string
    change: string
    open?: boolean
    summary: Snippet
    actions?: Snippet
    children: Snippet
  }

  const { path, change, open = false, summary, actions, children }: Props = $props()
  let chosen = $state<boolean>()
  const shown = $derived(chosen ?? open)
</script>

<div class="file" role="group" aria-label={path}>
  <div class="top">
    <button aria-expanded={shown} onclick={() => (chosen = !shown)}>
      <ChevronRight size={14} />
      {@render summary()}
    </button>
    {#if change !== 'deleted'}
      <a
        class="button quiet icon"
        href={fileLink(realName(path))}
        aria-label="Edit"
        title="Edit"
        data-sveltekit-reset="false"
      >
        <Pencil size={16} />
      </a>
    {/if}
    {@render actions?.()}
  </div>
  {#if shown}<div class="inside">{@render children()}</div>{/if}
</div>

<style>
  .file {
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .top {
    position: sticky;
    top: 0;
    display: flex;
    align-items: center;
    background: var(--raised);
  }

  button {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 0.5rem;
    min-width: 0;
    min-height: var(--target);
    padding: 0.25rem 0.75rem 0.25rem 0.5rem;
    border: 0;
    background: none;
    text-align: left;
    cursor: pointer;
    outline-offset: -2px;
  }

  [aria-expanded='true'] > :global(svg) {
    rotate: 90deg;
  }

  .inside {
    border-top: 1px solid var(--line);
  }
</style>
