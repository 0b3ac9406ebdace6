<!-- @component What the turn is doing. A screen reader hears this, not each streamed word. -->
<script lang="ts">
  import { bySecond as now } from '../clock.ts'
  import { duration } from '../format.ts'
  import type { Transcript } from '../gateway.ts'
  import Pulse from '../ui/Pulse.svelte'

  const { transcript, asking }: { transcript: Transcript; asking: boolean } = $props()
</script>

<p class="unseen" aria-live="polite">
  {asking
    ? 'A card waits for your answer.'
    : `The agent is ${transcript.turn ? 'working' : 'idle'}.`}
</p>
{#if transcript.turn && !asking}
  <p class="note working"><Pulse />Working · {duration(now() - transcript.turn.startedAt)}</p>
{/if}

<style>
  .working {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    padding-left: 0.25rem;
    font-variant-numeric: tabular-nums;
  }
</style>
