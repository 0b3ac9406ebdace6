<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot'
  import type { Snippet } from 'svelte'
  import type { ToolCall } from '../gateway.ts'
  import Fold from '../ui/Fold.svelte'
  import Call from './Call.svelte'
  import Output from './Output.svelte'
  import ToolStatus from './ToolStatus.svelte'

  const { tool, children }: { tool?: ToolCall; children: Snippet } = $props()
</script>

<div role="group" aria-label="Subagent">
  <Fold open={tool?.status !== 'completed'}>
    {#snippet summary()}
      <Bot size={16} />
      <span class="one-line">Subagent{tool ? `: ${tool.title}` : ''}</span>
      {#if tool}<ToolStatus {tool} />{/if}
    {/snippet}
    {#if tool}<Call call={tool} />{/if}
    {@render children()}
    {#if tool?.output}<Output text={tool.output} />{/if}
  </Fold>
</div>

<style>
  div {
    font-size: 0.9375rem;
  }
</style>
