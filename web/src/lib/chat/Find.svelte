<!-- @component Finds words anywhere in the chat, drawn or not. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronUp from '@lucide/svelte/icons/chevron-up'
  import X from '@lucide/svelte/icons/x'
  import { onMount, untrack } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import type { Item } from '../gateway.ts'
  import { highlight, patternOf } from '../highlight.ts'
  import { isComposing } from '../keys.ts'
  import Failure from '../ui/Failure.svelte'
  import { getFeed } from './context.ts'
  import type { View } from './view.svelte.ts'

  const { view, close }: { view: View; close: () => void } = $props()
  const feed = getFeed()
  const reading = new Action()
  let words = $state('')
  const pattern = $derived(words.trim() ? patternOf([words.trim()]) : undefined)
  const found = $derived(
    pattern ? feed.items.flatMap((item) => (textOf(item).search(pattern) < 0 ? [] : item.seq)) : [],
  )
  const position = $derived(found.indexOf(view.marked ?? 0))
  const count = $derived.by(() => {
    if (!pattern) return ''
    if (reading.busy) return 'Reading…'
    if (!found.length) return 'No matches'
    return position < 0 ? `${found.length}` : `${position + 1} of ${found.length}`
  })

  onMount(() => {
    void reading.run(() => feed.readEarlier(0))
    return () => (view.marked = undefined)
  })

  // The latest match comes first, since that is where one reads.
  $effect(() => {
    if (pattern && !reading.busy) untrack(() => void go(found.at(-1)))
  })

  $effect(() => {
    const box = document.querySelector('[aria-label=Conversation]')
    return box && pattern ? highlight(box, pattern) : undefined
  })

  function textOf(item: Item): string {
    if ('tool' in item) return [item.tool.command ?? item.tool.title, item.tool.output].join('\n')
    if ('card' in item) return [item.card.title, item.card.text, item.card.command].join('\n')
    if ('steps' in item) return item.steps.map(({ text }) => text).join('\n')
    if ('receipt' in item) return item.receipt.files.map(({ path }) => path).join('\n')
    return 'text' in item ? item.text : ''
  }

  async function go(seq: number | undefined): Promise<void> {
    view.marked = undefined
    const row = seq && (await view.goTo(seq))
    // In a long message, to the words themselves.
    const match = [...(CSS.highlights.get('found') ?? [])].find(
      ({ startContainer }) => row && row.contains(startContainer),
    )
    match?.startContainer.parentElement?.scrollIntoView({ block: 'center' })
  }

  function step(by: number): void {
    void go(found.at((Math.max(position, 0) + by) % found.length))
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') close()
    if (event.key === 'Enter' && !isComposing(event)) step(event.shiftKey ? 1 : -1)
  }
</script>

<div role="search">
  <input
    aria-label="Find in this chat"
    placeholder="Find in this chat"
    enterkeyhint="search"
    bind:value={words}
    {onkeydown}
    {@attach (input) => input.focus()}
  />
  <span class="note" role="status">{count}</span>
  <button
    class="button quiet icon"
    aria-label="Earlier match"
    disabled={!found.length}
    onclick={() => step(-1)}
  >
    <ChevronUp size={18} />
  </button>
  <button
    class="button quiet icon"
    aria-label="Later match"
    disabled={!found.length}
    onclick={() => step(1)}
  >
    <ChevronDown size={18} />
  </button>
  <button class="button quiet icon" aria-label="Close" onclick={close}><X size={18} /></button>
</div>
<Failure of={reading} advice="Only the latest part of the chat is searched." />

<style>
  div {
    display: flex;
    align-items: center;
    padding: 0.375rem 0.25rem 0.375rem 1rem;
    border-bottom: 1px solid var(--line);
  }

  input {
    flex: 1;
  }

  span {
    flex: none;
    padding-inline: 0.5rem 0.25rem;
    font-variant-numeric: tabular-nums;
  }
</style>
