<!-- @component A review's files, each to be kept or discarded. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { counted } from '../format.ts'
  import type { Card } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Fold from '../ui/Fold.svelte'
  import Change from './Change.svelte'
  import type { Marks } from './marks.svelte.ts'
  import Patch from './Patch.svelte'

  const { card, marks }: { card: Card; marks: Marks } = $props()
  const { files = [], diffs = [], answer } = $derived(card)
  const patches = $derived(new Map(diffs.map(({ path, patch }) => [path, patch])))

  $effect(() => {
    const latest = files
    untrack(() => marks.confirm(latest))
  })
</script>

{#if card.state === 'open'}
  <ul>
    {#each files as file, position (position)}
      {const patch = $derived(patches.get(file.path))}
      <li>
        <label>
          <input
            type="checkbox"
            bind:checked={() => marks.keeps(position), (keep) => marks.set(position, keep)}
          />
          <span class="unseen">Keep</span>
          <Change {file} fate={marks.keeps(position) ? '' : 'Will be undone'} />
        </label>
        {#if patch}
          <Fold>
            {#snippet summary()}
              Diff<span class="unseen">{` of ${file.path}`}</span>
            {/snippet}
            <Patch {patch} />
          </Fold>
        {/if}
      </li>
    {/each}
  </ul>
  <p class="note" role="status">
    {files.length - marks.discarded().length} of {counted(files.length, 'file')} ticked to keep.
  </p>
  <Failure of={marks} />
{:else}
  <Fold>
    {#snippet summary()}{counted(files.length, 'file')}{/snippet}
    {#each files as file, position (position)}
      <Change {file} fate={answer && !file.keep ? 'Discarded' : ''} />
    {/each}
  </Fold>
{/if}

<style>
  ul {
    padding: 0;
    border-bottom: 1px solid var(--line);
    list-style: none;
  }

  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 0.75rem;
    padding-block: 0.2rem;
    border-top: 1px solid var(--line);
  }

  label {
    display: flex;
    align-items: center;
    gap: 0.65rem;
    min-height: calc(var(--target) - 0.375rem);
    cursor: pointer;
  }

  input {
    flex: none;
    width: 1.15rem;
    height: 1.15rem;
    accent-color: var(--accent);
  }

  /* A fold's button ends the file's line, and its diff takes the whole width below. */
  li > :global(div) {
    display: contents;
  }

  li :global(.inside) {
    grid-column: 1 / -1;
    margin: 0.25rem 0;
    padding: 0;
    border: 0;
  }
</style>
