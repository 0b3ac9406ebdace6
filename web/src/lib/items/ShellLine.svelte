<!-- @component What came of a shell line. The command that ran it stands above. -->
<script lang="ts">
  import Terminal from '@lucide/svelte/icons/terminal'
  import type { ToolCall } from '../gateway.ts'
  import Fold from '../ui/Fold.svelte'
  import Output from './Output.svelte'
  import ToolStatus from './ToolStatus.svelte'

  const { tool }: { tool: ToolCall } = $props()
</script>

<Fold open>
  {#snippet summary()}<Terminal size={16} />Shell<ToolStatus {tool} />{/snippet}
  {#if tool.output}<Output text={tool.output} />{/if}
</Fold>
