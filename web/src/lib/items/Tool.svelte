<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text'
  import Globe from '@lucide/svelte/icons/globe'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Search from '@lucide/svelte/icons/search'
  import Terminal from '@lucide/svelte/icons/terminal'
  import Wrench from '@lucide/svelte/icons/wrench'
  import { dotted } from '../format.ts'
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

  const { tool, parked }: { tool: ToolCall; parked: boolean } = $props()
  const Icon = $derived(ICONS.get(tool.kind) ?? Wrench)
  const running = $derived(tool.status === 'in_progress')
  // With no card, this line is all that says which file it was.
  const path = $derived(tool.diffs?.[0]?.path ?? tool.paths?.[0] ?? '')
  const isNamed = $derived(path === '.' || tool.title.includes(path.replace(/.*\//, '')))
  const title = $derived(dotted(tool.title, !isNamed && path))
</script>

<Fold open={running && Boolean(tool.output)}>
  {#snippet summary()}
    <Icon size={16} />
    <span class={['one-line', { command: tool.command }]}>{tool.command ?? title}</span>
    <ToolStatus {tool} {parked} />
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
