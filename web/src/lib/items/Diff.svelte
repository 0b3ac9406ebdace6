<script lang="ts">
  import type { FileDiff } from '../gateway.ts'
  import Fold from '../ui/Fold.svelte'

  const { diff, folded }: { diff: FileDiff; folded: boolean } = $props()
  const lines = $derived(diff.patch ? diff.patch.split('\n') : [])
  const count = (sign: string): number => lines.filter((line) => line[0] === sign).length
</script>

{#snippet summary()}
  <span class="path">{diff.path}</span>
  <span class="count plus">+{count('+')}</span>
  <span class="count minus">−{count('-')}</span>
{/snippet}

{#snippet patch()}
  <div class="patch">
    {#each lines as line, position (position)}
      <div data-sign={line[0]}>{line}</div>
    {:else}
      <div>No lines change.</div>
    {/each}
  </div>
{/snippet}

{#if folded}
  <Fold {summary} children={patch} />
{:else}
  <p>{@render summary()}</p>
  {@render patch()}
{/if}

<style>
  p {
    display: flex;
    align-items: baseline;
    gap: 0.5rem;
  }

  .path,
  .count,
  .patch {
    font: var(--small) / 1.55 var(--mono);
    font-variant-ligatures: none;
  }

  .count {
    flex: none;
  }

  .plus {
    color: var(--accent);
  }

  .minus {
    color: var(--danger);
  }

  .patch {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--sunken);
    white-space: pre-wrap;
    tab-size: 4;
  }

  /* The hanging indent keeps a wrapped line from passing for a line of its own. */
  .patch div {
    padding: 0 0.75rem 0 calc(0.75rem + 2ch);
    text-indent: -2ch;
  }

  [data-sign='+'] {
    background: var(--added);
  }

  [data-sign='-'] {
    background: var(--danger-soft);
  }

  .patch [data-sign='@'] {
    padding-block: 0.2rem;
    color: var(--muted);
  }
</style>
