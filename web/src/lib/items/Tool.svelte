<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text'
  import Globe from '@lucide/svelte/icons/globe'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Search from '@lucide/svelte/icons/search'
  import Terminal from '@lucide/svelte/icons/terminal'
  import Wrench from '@lucide/svelte/icons/wrench'
  import type { ToolCall } from '../gateway.ts'
  import Fold from '../ui/Fold.svelte'
  import Call from './Call.svelte'
  import Output from './Output.svelte'
  import ToolStatus from './ToolStatus.svelte'

  const ICONS = new Map([
    ['read', FileText],
    ['edit', Pencil],
    ['search', Search],
    ['execute', Terminal],
    ['fetch', Globe],
  ])

  const { tool }: { tool: ToolCall } = $props()
  const Icon = $derived(ICONS.get(tool.kind) ?? Wrench)
  const running = $derived(tool.status === 'in_progress')
</script>

<Fold open={running && Boolean(tool.output)}>
  {#snippet summary()}
    <Icon size={16} />
    <span class={['one-line', { command: tool.command }]}>{tool.command ?? tool.title}</span>
    <ToolStatus {tool} />
  {/snippet}
  <Call call={tool} />
  {#if tool.output}
    <Output text={tool.output} />
  {:else if !tool.diffs}
    <p class="note">No output{running || tool.status === 'pending' ? ' yet' : ''}.</p>
  {/if}
</Fold>

<style>
  .command {
    font: var(--small) var(--mono);
  }
</style>
