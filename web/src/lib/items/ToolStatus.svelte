<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import type { ToolCall } from '../gateway.ts'
  import Pulse from '../ui/Pulse.svelte'

  const { tool }: { tool: ToolCall } = $props()
</script>

<span class={['status', tool.exitCode ? 'failed' : tool.status]}>
  {#if tool.exitCode !== undefined}
    exit {tool.exitCode}
  {:else if tool.status === 'completed'}
    <Check size={14} /><span class="unseen">done</span>
  {:else if tool.status === 'in_progress'}
    <Pulse /><span class="unseen">running</span>
  {:else}
    {tool.status}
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

  .pending {
    color: var(--muted);
  }

  .failed {
    color: var(--danger);
  }
</style>
