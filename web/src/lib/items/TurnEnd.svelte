<script lang="ts">
  import { credits, dotted, duration } from '../format.ts'
  import type { ItemOf } from '../gateway.ts'
  import Notice from '../ui/Notice.svelte'

  const OUTCOMES = {
    done: 'Done',
    stopped: 'Stopped',
    failed: 'Failed',
    interrupted: 'Interrupted',
  }
  const LEVELS = { done: 'info', stopped: 'info', failed: 'error', interrupted: 'warning' } as const

  const { end }: { end: ItemOf<'turn_end'> } = $props()
  const time = $derived(end.ms < 1000 ? 'under 1 s' : duration(end.ms))
</script>

{#if end.reason}<Notice level={LEVELS[end.outcome]} text={end.reason} />{/if}
<p class="note" title={new Date(end.at).toLocaleString()}>
  {dotted(OUTCOMES[end.outcome], time, end.credits > 0 && credits(end.credits))}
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
