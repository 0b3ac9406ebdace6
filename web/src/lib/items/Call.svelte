<!-- @component Exactly what a call does. People approve by this, so it wraps and is never cut. -->
<script lang="ts">
  import type { ToolCall } from '../gateway.ts'
  import Revealed from '../ui/Revealed.svelte'
  import Diff from './Diff.svelte'

  interface Props {
    call: Pick<ToolCall, 'command' | 'input' | 'paths' | 'diffs'>
    /** Whether each diff starts as a line that opens. */
    folded?: boolean
  }

  const { call, folded = false }: Props = $props()
</script>

{#each [call.command, !call.diffs && call.paths?.join('\n'), call.input] as text, position (position)}
  {#if text}<pre><Revealed {text} /></pre>{/if}
{/each}
{#each call.diffs ?? [] as diff, position (position)}
  <Diff {diff} {folded} />
{/each}
