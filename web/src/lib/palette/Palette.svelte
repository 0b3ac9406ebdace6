<!-- @component One box for everything: what can be done, the chats, and what was said in them. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search'
  import X from '@lucide/svelte/icons/x'
  import { Command } from 'bits-ui'
  import { flushSync, type Snippet } from 'svelte'
  import { goto } from '$app/navigation'
  import { api } from '../api.ts'
  import { debounce } from '../debounce.svelte.ts'
  import { age, dotted, titleOf } from '../format.ts'
  import type { Hit } from '../gateway.ts'
  import { highlight, patternOf } from '../highlight.ts'
  import { shownKeys, touch } from '../keys.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import { deeds } from '../shell/deeds.svelte.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Dialog from '../ui/Dialog.svelte'
  import Failure from '../ui/Failure.svelte'

  type Found = Awaited<ReturnType<typeof api.search>> & { words: string }

  const RECENT = 5
  const PAUSE_MS = 80
  const { close }: { close: () => void } = $props()
  const overview = getOverview()
  const found = new Loaded<Found>()
  let typed = $state('')
  let list = $state<HTMLElement | null>(null)
  const words = $derived(typed.trim())
  const terms = $derived(words.toLowerCase().match(/[^\s"“”]+/g) ?? [])
  const matches = (text: string): boolean =>
    terms.every((term) => text.toLowerCase().includes(term))
  const offered = $derived(deeds().filter(({ label }) => matches(label)))
  const hits = $derived((words && found.value?.hits) || [])
  // The listed chats show at once, and the gateway adds the old and the archived.
  const chats = $derived.by(() => {
    const listed = (overview.chats ?? []).filter((chat) => matches(titleOf(chat)))
    const all = [...listed, ...(found.value?.words === words ? found.value.chats : [])]
    return [...new Map(all.map((chat) => [chat.id, chat])).values()].slice(
      0,
      words ? 2 * RECENT : RECENT,
    )
  })
  const first = $derived(chats[0]?.id ?? offered[0]?.label ?? (hits[0] ? pathOf(hits[0]) : ''))
  // The best line is the chosen one again whenever another has become the best.
  let chosen = $derived(first)

  debounce(
    () => words,
    (asked) => asked && found.load(async () => ({ ...(await api.search(asked)), words: asked })),
    PAUSE_MS,
  )

  $effect(() => (list && terms.length ? highlight(list, patternOf(terms)) : undefined))

  function pathOf({ chat, seq }: Hit): string {
    return `/chats/${chat}#${seq}`
  }

  /** The dialog goes first, since nothing behind it can take the keyboard. */
  function choose(run: () => unknown): void {
    list?.closest('dialog')?.close()
    flushSync(close)
    run()
  }
</script>

{#snippet group(heading: string, count: number, items: Snippet)}
  {#if count}
    <Command.Group value={heading}>
      <Command.GroupHeading class="note heading">{heading}</Command.GroupHeading>
      <Command.GroupItems>{@render items()}</Command.GroupItems>
    </Command.Group>
  {/if}
{/snippet}

{#snippet chatItems()}
  {#each chats as chat (chat.id)}
    <Command.Item
      class="option"
      value={chat.id}
      onSelect={() => choose(() => goto(`/chats/${chat.id}`))}
    >
      <span class="one-line">{titleOf(chat)}</span>
      <span class="note end">
        {dotted(chat.archived && 'Archived', age(chat.activeAt, Date.now()))}
      </span>
    </Command.Item>
  {/each}
{/snippet}

{#snippet deedItems()}
  {#each offered as { label, keys, run } (label)}
    <Command.Item class="option" value={label} onSelect={() => choose(run)}>
      {label}
      {#if keys && !touch.current}<kbd class="note end">{shownKeys(keys)}</kbd>{/if}
    </Command.Item>
  {/each}
{/snippet}

{#snippet hitItems()}
  {#each hits as hit (pathOf(hit))}
    {const path = $derived(pathOf(hit))}
    <Command.Item class="option" value={path} onSelect={() => choose(() => goto(path))}>
      <span class="stack hit">
        <span class="excerpt" dir="auto">{hit.excerpt}</span>
        <span class="note one-line">
          {dotted(titleOf(hit), hit.author, age(hit.at, Date.now()))}
        </span>
      </span>
    </Command.Item>
  {/each}
{/snippet}

<div class="palette">
  <Dialog label="Search" light onclose={close}>
    <Command.Root
      bind:value={chosen}
      label="Search chats, messages and actions"
      shouldFilter={false}
      vimBindings={false}
      loop
    >
      <div class="box">
        <Search size={18} />
        <Command.Input
          autofocus
          placeholder="Search chats, messages and actions"
          maxlength={1000}
          bind:value={typed}
        />
        <button class="button quiet icon" aria-label="Close" tabindex="-1" onclick={close}>
          <X size={18} />
        </button>
      </div>
      <Failure of={found} />
      <Command.List class="list" aria-label="Results" bind:ref={list}>
        <Command.Viewport>
          {@render group('Chats', chats.length, chatItems)}
          {@render group('Actions', offered.length, deedItems)}
          {@render group('Messages', hits.length, hitItems)}
        </Command.Viewport>
      </Command.List>
      {#if !first && !found.error}
        <p class="note" role="status">
          {found.value?.words === words ? 'Nothing was found.' : 'Searching…'}
        </p>
      {/if}
    </Command.Root>
  </Dialog>
</div>

<style>
  .palette {
    --width: 40rem;
    display: contents;
  }

  .box {
    display: flex;
    align-items: center;
    padding: 0.375rem 0.375rem 0.375rem 1rem;
    border-bottom: 1px solid var(--line);
    color: var(--muted);
  }

  .box :global(input) {
    flex: 1;
    border: 0;
    outline: 0;
    background: none;
    color: var(--ink);
  }

  .palette :global(.list) {
    max-height: min(30rem, 100dvh - 6rem, 70vh);
    padding-inline: 0.375rem;
    overflow-y: auto;
    scroll-padding-block: 2rem 0.375rem;
  }

  .palette :global([data-command-group]) {
    padding-bottom: 0.375rem;
  }

  .palette :global(.heading) {
    padding: 0.5rem 0.625rem 0.125rem;
  }

  .end {
    flex: none;
    margin-left: auto;
    font-family: inherit;
  }

  .hit {
    --gap: 0;
  }

  .excerpt {
    display: -webkit-box;
    overflow: hidden;
    line-height: 1.4;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  p {
    padding: 1.25rem 1rem;
  }
</style>
