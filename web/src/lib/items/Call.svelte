<!-- @component Exactly what a call does. People approve by this, so it wraps and is never cut. -->
<script lang="ts">
  import type { ToolCall } from '../gateway.ts'
  import Link from '../workbench/Link.svelte'
  import Revealed from '../ui/Revealed.svelte'
  import Diff from './Diff.svelte'

  interface Props {
    call: Pick<ToolCall, 'command' | 'input' | 'paths' | 'diffs'>
    /** Whether each diff starts as a line that opens. */
    folded?: boolean
  }

  const { call, folded = false }: Props = $props()
</script>

{#if call.command}<pre><Revealed text={call.command} /></pre>{/if}
{#if !call.diffs && call.paths?.length}
  <pre>{#each call.paths as path, at (at)}{at ? '\n' : ''}<Link {path} />{/each}</pre>
{/if}
{#if call.input}<pre><Revealed text={call.input} /></pre>{/if}
{#each call.diffs ?? [] as diff, position (position)}
  <Diff {diff} {folded} />
{/each}
