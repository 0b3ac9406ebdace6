<!-- @component Exactly what a call does. People approve by this, so it wraps and is never cut. -->
<script lang="ts">
  import type { ToolCall } from '../gateway.ts'
  import Diff from './Diff.svelte'

  interface Props {
    call: Pick<ToolCall, 'command' | 'input' | 'paths' | 'diffs'>
    /** Whether each diff starts as a line that opens. */
    folded?: boolean
  }

  const { call, folded = false }: Props = $props()
</script>

{#if call.command}<pre>{call.command}</pre>{/if}
{#if call.paths?.length && !call.diffs}<pre>{call.paths.join('\n')}</pre>{/if}
{#if call.input}<pre>{call.input}</pre>{/if}
{#each call.diffs ?? [] as diff, position (position)}
  <Diff {diff} {folded} />
{/each}
