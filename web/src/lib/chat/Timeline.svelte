<!-- @component The transcript. Only its end is drawn, and more as the reader scrolls up. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import { untrack } from 'svelte'
  import type { Transcript } from '../gateway.ts'
  import Prompt from '../items/Prompt.svelte'
  import Rows from '../items/Rows.svelte'
  import Activity from './Activity.svelte'
  import Earlier from './Earlier.svelte'
  import { rowsOf } from './rows.ts'
  import type { Scroll } from './scroll.svelte.ts'

  interface Props {
    transcript: Transcript
    openCards: Map<string, number>
    scroll: Scroll
  }

  const PAGE = 50
  const { transcript, openCards, scroll }: Props = $props()
  const lastPage = $derived(
    Math.max(0, Math.min(transcript.items.length - PAGE, ...openCards.values())),
  )
  let from = $state(untrack(() => lastPage))
  const rows = $derived(rowsOf(transcript.items.slice(from)))
  let column: HTMLElement

  // A page that stays open all night must not grow without end.
  $effect.pre(() => {
    if (scroll.following && lastPage - from > 4 * PAGE) from = lastPage
  })

  function jump(): void {
    const card = column.querySelector('[data-open]')
    if (!card) return scroll.toEnd()
    // Whoever is within a long card wants its buttons.
    const { top, bottom } = card.getBoundingClientRect()
    const isWithin = top < innerHeight / 2 && bottom > innerHeight / 2
    card.scrollIntoView({ block: isWithin ? 'end' : 'start' })
  }
</script>

<div class="timeline">
  <div class="box" role="region" aria-label="Conversation" {@attach scroll.attach}>
    <div class="stack column" bind:this={column}>
      {#if from > 0}
        {#key from}
          <Earlier show={() => scroll.keepPlace(() => (from = Math.max(0, from - PAGE)))} />
        {/key}
      {/if}
      <Rows {rows} undone={transcript.undone} />
      <Activity {transcript} asking={openCards.size > 0} />
      {#each transcript.waiting as prompt (prompt.seq)}
        <Prompt {prompt} />
      {/each}
    </div>
  </div>
  {#if !rows.length && !transcript.waiting.length}
    <div class="empty">
      <h2>What shall we work on?</h2>
      <p>This chat has a workspace of its own. <code>/help</code> lists the commands.</p>
    </div>
  {:else if !scroll.following}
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
