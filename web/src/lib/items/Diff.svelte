<script lang="ts">
  import type { FileDiff } from '../gateway.ts'
  import Fold from '../ui/Fold.svelte'
  import Link from '../workbench/Link.svelte'
  import Lines from './Lines.svelte'
  import Patch from './Patch.svelte'

  interface Props {
    diff: FileDiff
    /** Whether it is a line that opens, and whether that starts open. */
    folded: boolean
    open?: boolean
  }

  const { diff, folded, open }: Props = $props()
  const lines = $derived(diff.patch.split('\n'))
  const count = (sign: string): number => lines.filter((line) => line[0] === sign).length
</script>

{#snippet summary()}
  <span class="mono"><Link path={diff.path} plain={folded} /></span>
  <Lines added={count('+')} removed={count('-')} />
{/snippet}

{#if folded}
  <Fold {summary} {open}>
    <Patch patch={diff.patch} />
    <p class="note"><Link path={diff.path} label="Open the file" /></p>
  </Fold>
{:else}
  <p>{@render summary()}</p>
  <Patch patch={diff.patch} whole />
{/if}

<style>
  p {
    display: flex;
    align-items: baseline;
    gap: 0.5rem;
  }
</style>
