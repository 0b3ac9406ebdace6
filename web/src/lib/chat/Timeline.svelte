<!-- @component The transcript, and below it what has yet to join it. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import { untrack } from 'svelte'
  import type { Draft } from '../composer/draft.svelte.ts'
  import Rows from '../items/Rows.svelte'
  import Waiting from '../items/Waiting.svelte'
  import Failure from '../ui/Failure.svelte'
  import Activity from './Activity.svelte'
  import { getFeed } from './context.ts'
  import More from './More.svelte'
  import { rowsOf } from './rows.ts'
  import Unsent from './Unsent.svelte'
  import { getUnsent } from './unsent.svelte.ts'
  import type { View } from './view.svelte.ts'

  const { view, draft }: { view: View; draft: Draft } = $props()
  const [feed, unsent] = [getFeed(), getUnsent()]
  const { transcript, openCards } = $derived(feed)
  const rows = $derived(rowsOf(view.items))
  const hiddenCard = $derived(
    [...openCards.keys()].some(
      (id) => !view.items.some((item) => item.type === 'card' && item.card.id === id),
    ),
  )
  const isEmpty = $derived(
    !rows.length &&
      !transcript?.waiting.length &&
      !unsent.messages.some(({ chat }) => chat === feed.id),
  )
  let isNew = true

  $effect.pre(() => {
    if (!transcript?.items.length) return
    untrack(() => view.trim(isNew))
    isNew = false
  })

  async function jump(): Promise<void> {
    const item = feed.items.find((each) => each.type === 'card' && openCards.has(each.card.id))
    if (!item) return view.toEnd()
    // Whoever is within a long card wants its buttons.
    const drawn = view.scroll.rows().find(({ dataset }) => Number(dataset.seq) === item.seq)
    const { top = 0, bottom = 0 } = drawn?.getBoundingClientRect() ?? {}
    if (top < innerHeight / 2 && bottom > innerHeight / 2) drawn?.scrollIntoView({ block: 'end' })
    else await view.goTo(item.seq)
    view.marked = undefined
  }
</script>

<div class="timeline">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="box"
    role="region"
    aria-label="Conversation"
    tabindex="0"
    {@attach view.scroll.attach}
  >
    <div class="stack column">
      {#if transcript}
        {#if view.hasEarlier}
          <Failure of={view.reading} />
          {#key view.place}<More
              label="Show earlier messages"
              show={() => view.showEarlier()}
            />{/key}
        {/if}
        <Rows {rows} undone={transcript.undone} marked={view.marked} />
        {#if view.hasLater}
          {#key view.place}<More label="Show later messages" show={() => view.showLater()} />{/key}
        {:else}
          <Activity {transcript} asking={openCards.size > 0} />
          {#each transcript.waiting as prompt (prompt.seq)}<Waiting
              {prompt}
              rescue={(text) => draft.restore({ text, files: [] })}
            />{/each}
        {/if}
      {/if}
      <Unsent chat={feed.id} {draft} />
    </div>
  </div>
  {#if isEmpty && !transcript}
    <p class="note empty loading">Loading the chat…</p>
  {:else if isEmpty && !view.hasEarlier}
    <div class="empty">
      <h2>What shall we work on?</h2>
      <p>This chat has a workspace of its own. <code>/help</code> lists the commands.</p>
    </div>
  {:else if !view.scroll.following || hiddenCard}
    <button class="button jump" onclick={jump}>
      <ArrowDown size={16} />{openCards.size ? 'Needs you' : 'Latest'}
    </button>
  {/if}
</div>

<style>
  .timeline {
    position: relative;
  }

  .box {
    position: absolute;
    inset: 0;
    contain: strict;
    overflow: hidden auto;
    overscroll-behavior: contain;
    outline-offset: -2px;
  }

  .column {
    --gap: 0.75rem;
    max-width: var(--column);
    margin-inline: auto;
    padding: 1.25rem 1rem 0.75rem;
  }

  .empty {
    position: absolute;
    inset: 0;
    display: grid;
    align-content: center;
    gap: 0.5rem;
    padding: 2rem;
    color: var(--muted);
    text-align: center;
  }

  .loading {
    animation: wait 0.4s step-end;
  }

  /* Most chats open too fast for these words to be more than a flicker. */
  @keyframes wait {
    from {
      opacity: 0;
    }
  }

  h2 {
    color: var(--ink);
    font: 600 1.625rem/1.2 var(--serif);
  }

  .jump {
    position: absolute;
    bottom: 0.75rem;
    left: 50%;
    translate: -50%;
    border-radius: 2rem;
    box-shadow: var(--shadow);
  }
</style>
