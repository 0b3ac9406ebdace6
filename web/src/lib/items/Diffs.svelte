<!-- @component What /diff shows. -->
<script lang="ts">
  import FileDiff from '@lucide/svelte/icons/file-diff'
  import type { ItemOf } from '../gateway.ts'
  import FirstFew from '../ui/FirstFew.svelte'
  import Diff from './Diff.svelte'
  import Slip from './Slip.svelte'

  /** Any longer, and the list of files is of more use than all of their lines. */
  const OPEN_CHARS = 6000
  const { shown }: { shown: ItemOf<'diff'> } = $props()
  const open = $derived(shown.diffs.reduce((sum, { patch }) => sum + patch.length, 0) <= OPEN_CHARS)
</script>

<Slip Icon={FileDiff} title={shown.title}>
  <FirstFew entries={shown.diffs} few={12} noun="file">
    {#snippet children(diffs)}
      {#each diffs as diff, position (position)}
        <Diff {diff} folded {open} />
      {/each}
    {/snippet}
  </FirstFew>
  {#if shown.cut}<p class="note">There is more than can be shown here.</p>{/if}
</Slip>
