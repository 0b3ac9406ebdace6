<script lang="ts">
  import { credits, dotted, took } from '../format.ts'
  import type { ItemOf } from '../gateway.ts'
  import Notice from '../ui/Notice.svelte'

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
  }

  const { end, receipted, undone }: Props = $props()
  const cost = $derived(dotted(took(end.ms), end.credits > 0 && credits(end.credits)))
</script>

{#if end.reason}<Notice level={LEVELS[end.outcome]} text={end.reason} />{/if}
<p class="note" title={new Date(end.at).toLocaleString()}>
  {dotted(OUTCOMES[end.outcome], !receipted && cost, !receipted && undone && 'Undone')}
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 0.75rem;
  }

  p::after {
    content: '';
    flex: 1;
    border-top: 1px solid var(--line);
  }
</style>
