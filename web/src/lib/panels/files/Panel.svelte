<!-- @component The workspace's files: a tree or a search, and the file that is open. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { untrack } from 'svelte'
  import { page } from '$app/state'
  import { getFeed } from '../../chat/context.ts'
  import { revealName } from '../../gateway.ts'
  import { poll } from '../../poll.svelte.ts'
  import Failure from '../../ui/Failure.svelte'
  import type { PanelProps } from '../../workbench/place.ts'
  import Branch from './Branch.svelte'
  import { editedPaths } from './edits.ts'
  import { Explorer } from './explorer.svelte.ts'
  import File from './File.svelte'
  import { fileLink } from '../../workbench/link.ts'
  import Menu from './Menu.svelte'
  import { parentOf } from './paths.ts'
  import Search from './Search.svelte'

  /** How soon it looks after the agent has done something, and how often anyway. */
  const [SOON_MS, EVERY_MS] = [200, 4000]
  const { chat, active }: PanelProps = $props()
  const feed = getFeed()
  const explorer = new Explorer(untrack(() => chat))
  const edited = $derived(editedPaths(chat))
  let line = $state(0)
  let text = $state('')
  let visibility = $state<DocumentVisibilityState>()
  /** It changes when the agent does something, and is false while the panel is not seen. */
  const activity = $derived(
    active &&
      visibility !== 'hidden' &&
      [
        feed.items.length,
        feed.busy,
        feed.items.findLast((item) => item.type === 'tool')?.tool.status,
      ].join(),
  )
  let soon: ReturnType<typeof setTimeout> | undefined

  // The editor is fetched while a file is still being chosen.
  import('./Text.svelte').catch(() => undefined)

  // While another panel is open, the address is that one's.
  $effect.pre(() => {
    if (!active || page.url.searchParams.get('panel') !== 'files') return
    const path = page.url.searchParams.get('path') ?? ''
    line = Number(/^#L(\d+)/.exec(page.url.hash)?.[1] ?? 0)
    untrack(() => {
      explorer.current = path
      explorer.unfold(parentOf(path))
    })
  })

  const look = (): number => explorer.beat++
  poll(look, EVERY_MS, () => active)

  $effect(() => {
    if (!activity) return
    soon ??= setTimeout(() => {
      soon = undefined
      look()
    }, SOON_MS)
  })
</script>

<svelte:document bind:visibilityState={visibility} />

{#snippet branch(folder: string)}<Branch {explorer} {folder} {branch} />{/snippet}

<div class={['files', { open: explorer.current }]} data-sveltekit-reset="false">
  <div class="side">
    <div class="bar">
      <input
        type="search"
        aria-label="Search the files"
        placeholder="Search"
        autocapitalize="off"
        spellcheck="false"
        maxlength="1000"
        bind:value={text}
      />
      <button
        class="button quiet icon"
        aria-label="New or upload"
        onclick={() => (explorer.menu = { path: '', isFolder: true, isTop: true })}
      >
        <Plus size={20} />
      </button>
    </div>
    <div class="list">
      <Failure of={explorer.uploading} />
      {#if explorer.uploading.busy}<p class="note" role="status">Uploading…</p>{/if}
      {#if text}<Search files={explorer.files} {text} />{/if}
      <nav aria-label="Files" hidden={Boolean(text)}>{@render branch('')}</nav>
    </div>
    {#if edited.length}
      <nav class="unsaved" aria-label="Unsaved">
        <p class="note">Unsaved</p>
        {#each edited as path (path)}<a class="option" href={fileLink(path)}>
            {revealName(path)}
          </a>{/each}
      </nav>
    {/if}
  </div>
  {#if explorer.current}
    {#key explorer.current}<File {explorer} path={explorer.current} {line} {active} />{/key}
  {/if}
</div>
{#if explorer.menu}<Menu {explorer} entry={explorer.menu} />{/if}

<style>
  .files {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  .side {
    display: flex;
    flex-direction: column;
  }

  @media (width < 72rem) {
    .open .side {
      display: none;
    }
  }

  @media (width >= 72rem) {
    .open {
      grid-template-columns: 15rem minmax(0, 1fr);
    }

    .open .side {
      border-right: 1px solid var(--line);
    }
  }

  .bar {
    display: flex;
    gap: 0.25rem;
    padding: 0.375rem;
  }

  input {
    flex: 1;
  }

  .list,
  .unsaved {
    padding: 0 0.375rem 0.375rem;
    overflow-y: auto;
  }

  .list {
    flex: 1;
  }

  .unsaved {
    max-height: 30%;
    border-top: 1px solid var(--line);
  }

  .unsaved a {
    color: var(--attention);
    font-size: 0.875rem;
  }

  p {
    padding: 0.375rem 0.625rem 0;
  }
</style>
