<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import type { ToolCall } from '../gateway.ts'
  import Pulse from '../ui/Pulse.svelte'

  const { tool, parked }: { tool: ToolCall; parked?: boolean } = $props()
  // The call that a parked turn's card asks about has not failed: it can still be allowed.
  const status = $derived(parked && tool.status === 'failed' ? 'unfinished' : tool.status)
</script>

<span class={['status', tool.exitCode ? 'failed' : status]}>
  {#if tool.exitCode !== undefined}
    exit {tool.exitCode}
  {:else if status === 'completed'}
    <Check size={14} /><span class="unseen">done</span>
  {:else if status === 'in_progress'}
    <Pulse /><span class="unseen">running</span>
  {:else}
    {status}
  {/if}
</span>

<style>
  .status {
    display: flex;
    flex: none;
    color: var(--accent);
    font-size: 0.75rem;
    font-weight: 550;
  }

  .pending,
  .unfinished {
    color: var(--muted);
  }

  .failed {
    color: var(--danger);
  }
</style>
