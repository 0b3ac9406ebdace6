<!-- @component The entries of an unfolded folder. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { untrack, type Snippet } from 'svelte'
  import { revealName } from '../../gateway.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Failure from '../../ui/Failure.svelte'
  import FirstFew from '../../ui/FirstFew.svelte'
  import type { Listing } from './api.ts'
  import type { Entry, Explorer } from './explorer.svelte.ts'
  import { fileLink } from '../../workbench/link.ts'
  import { joined } from './paths.ts'

  interface Props {
    explorer: Explorer
    folder: string
    /** Draws a folder within it. */
    branch: Snippet<[string]>
  }

  const { explorer, folder, branch }: Props = $props()
  const { unfolded } = $derived(explorer)
  const listing = new Loaded<Listing>()
  let loading: Promise<unknown> | undefined
  let isStale = false

  /** One request at a time, however slow the folder or the network. */
  function load(): void {
    isStale = Boolean(loading)
    const read = (): Promise<void> => listing.load(() => explorer.files.list(folder))
    loading ??= (listing.value ? explorer.inTurn(read) : read()).then(() => {
      loading = undefined
      if (isStale) load()
    })
  }

  $effect(() => {
    void explorer.beat
    untrack(load)
  })
</script>

{#snippet row(name: string, entry: Entry)}
  {const { path, isFolder } = $derived(entry)}
  <li>
    <div class="row">
      {#if isFolder}
        <button
          class="option"
          aria-expanded={unfolded.has(path)}
          onclick={() => unfolded.delete(path) || unfolded.add(path)}
        >
          <ChevronRight size={14} /><span class="one-line">{revealName(name)}</span>
        </button>
      {:else}
        <a
          class="option"
          href={fileLink(path)}
          title={name}
          aria-current={path === explorer.current ? 'true' : undefined}
        >
          <span class="one-line">{revealName(name)}</span>
        </a>
      {/if}
      <button
        class="button quiet icon"
        aria-label="Menu of {name}"
        onclick={() => (explorer.menu = entry)}
      >
        ⋯
      </button>
    </div>
    {#if isFolder && unfolded.has(path)}
      <div class="within">{@render branch(path)}</div>
    {/if}
  </li>
{/snippet}

<Failure of={listing} />
{#if listing.value}
  {const { entries, total, granted } = $derived(listing.value)}
  {const visible = $derived(entries.filter(({ name }) => name !== '.git'))}
  <FirstFew entries={visible} few={200} noun="name">
    {#snippet children(some)}
      <ul>
        <!-- Names that are not UTF-8 can look alike. -->
        {#each new Map(some.map( ({ name, isFolder }) => [name, isFolder] )) as [name, isFolder] (name)}
          {@render row(name, { path: joined(folder, name), isFolder })}
        {/each}
      </ul>
    {/snippet}
  </FirstFew>
  {#if !visible.length}
    <p class="note">Nothing is here yet.</p>
  {:else if total > entries.length}
    <p class="note">
      Only {entries.length.toLocaleString()} of its {total.toLocaleString()} entries can be listed. Search
      for the others.
    </p>
  {/if}
  {#if granted.length}
    <p class="note">Granted folders</p>
    <ul>
      {#each new Set(granted) as path (path)}
        {@render row(path, { path, isFolder: true, isTop: true })}
      {/each}
    </ul>
  {/if}
{:else if !listing.error && !folder}
  <p class="note">Loading…</p>
{/if}

<style>
  ul {
    padding: 0;
    list-style: none;
  }

  p {
    padding: 0.5rem 0.625rem;
  }

  .row {
    --target: 2.5rem;
    display: flex;
  }

  .option {
    gap: 0.25rem;
    min-width: 0;
    padding: 0 0.375rem;
    font-size: 0.875rem;
    outline-offset: -2px;
  }

  a.option {
    padding-left: calc(0.625rem + 14px);
  }

  .option[aria-current] {
    background: var(--accent-soft);
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }

  .icon {
    padding: 0;
    line-height: 1;
  }

  .within {
    margin-left: 0.75rem;
    border-left: 1px solid var(--line);
  }

  @media (hover: hover) and (pointer: fine) {
    .row {
      --target: 1.75rem;
    }

    .row:not(:hover, :focus-within) .icon {
      opacity: 0;
    }
  }
</style>
