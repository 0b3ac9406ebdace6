<script lang="ts">
  import FirstFew from '../ui/FirstFew.svelte'
  import Revealed from '../ui/Revealed.svelte'

  /** A `whole` one keeps no line behind a button. */
  const { patch, whole }: { patch: string; whole?: boolean } = $props()
</script>

<FirstFew entries={patch ? patch.split('\n') : []} few={whole ? Infinity : 500} noun="line">
  {#snippet children(lines)}
    <div class="mono patch">
      {#each lines as line, position (position)}
        <div data-sign={line[0]}><Revealed text={line} /></div>
      {:else}
        <div>No lines change.</div>
      {/each}
    </div>
  {/snippet}
</FirstFew>

<style>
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
