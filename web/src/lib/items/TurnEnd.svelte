<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { getFeed, getSender } from '../chat/context.ts'
  import { credits, dotted, moment, took } from '../format.ts'
  import type { ItemOf } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Copy from '../ui/Copy.svelte'

  const OUTCOMES = {
    done: 'Done',
    stopped: 'Stopped',
    failed: 'Failed',
    interrupted: 'Interrupted',
    parked: 'Parked until its card is answered',
  }
  const LEVELS = {
    done: 'info',
    stopped: 'info',
    failed: 'error',
    interrupted: 'warning',
    parked: 'info',
  } as const

  interface Props {
    end: ItemOf<'turn_end'>
    /** Whether a receipt follows, which gives the time and the credits. */
    receipted: boolean
    undone: boolean
    latest: boolean
  }

  const { end, receipted, undone, latest }: Props = $props()
  const [feed, send] = [getFeed(), getSender()]
  const retrying = new Action()
  /** Only once it is wanted: a page's first date takes as long as drawing several turns. */
  let title = $state<string>()
  const cost = $derived(dotted(took(end.ms), end.credits > 0 && credits(end.credits)))

  function answer(): string {
    return feed.items
      .flatMap((item) =>
        item.turn === end.turn && item.type === 'text' && !item.parent ? item.text : [],
      )
      .join('\n\n')
  }
</script>

{#if end.reason}<Notice level={LEVELS[end.outcome]} text={end.reason} />{/if}
<div>
  <p class="note" {title} onpointerenter={() => (title = moment(end.at))}>
    {dotted(OUTCOMES[end.outcome], !receipted && cost, !receipted && undone && 'Undone')}
  </p>
  <Copy text={answer} label="Copy answer" />
  {#if latest && !undone && !feed.busy && end.outcome !== 'parked'}
    <button
      class="button quiet slight"
      onclick={() => retrying.run(() => send(`/retry ${end.turn}`))}
    >
      Retry
    </button>
  {/if}
</div>
<Failure of={retrying} />

<style>
  div,
  p {
    display: flex;
    align-items: center;
  }

  p {
    flex: 1;
    gap: 0.75rem;
    margin-right: 0.25rem;
  }

  p::after {
    content: '';
    flex: 1;
    border-top: 1px solid var(--line);
  }
</style>
