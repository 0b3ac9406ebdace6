<!-- @component A command of the agent's, with what the agent has reported of its output. -->
<script lang="ts">
  import type { ToolCall } from '../../gateway.ts'
  import Output from '../../items/Output.svelte'
  import ToolStatus from '../../items/ToolStatus.svelte'

  const { tool }: { tool: ToolCall } = $props()
</script>

<div role="group" aria-label="The agent’s command">
  <p class="cluster note">The agent’s command, read-only <ToolStatus {tool} /></p>
  <Output text={`$ ${tool.command}\n${tool.output ?? ''}`} />
</div>

<style>
  div {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 0.5rem;
    padding: 0.5rem;
  }

  div > :global(pre[tabindex]) {
    max-height: none;
    color: var(--ink);
  }
</style>
