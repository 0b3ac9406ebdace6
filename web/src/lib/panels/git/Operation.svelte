<!-- @component A merge, rebase or the like that is under way. -->
<script lang="ts">
  import { counted } from '../../format.ts'
  import Confirm from '../../ui/Confirm.svelte'
  import Notice from '../../ui/Notice.svelte'
  import type { Git } from './git.svelte.ts'

  const {
    git,
    locked,
    name,
    conflicts,
  }: { git: Git; locked: boolean; name: string; conflicts: number } = $props()
  const left = $derived(
    conflicts ? `with conflicts in ${counted(conflicts, 'file')}` : 'with no conflict left',
  )
  let aborting = $state(false)
</script>

<Notice level="warning" text="A {name} is under way, {left}." />
<div class="cluster">
  <button
    class="button primary"
    disabled={locked || conflicts > 0}
    onclick={() => git.act('continue')}
  >
    {name === 'merge' ? 'Commit the merge' : 'Continue'}
  </button>
  <button class="button" disabled={locked} onclick={() => (aborting = true)}>Abort…</button>
</div>

{#if aborting}
  <Confirm
    title="Abort the {name}?"
    submit="Abort"
    danger
    act={() => git.post('abort')}
    close={() => (aborting = false)}
  >
    <p>
      All that has been resolved or staged since it began is lost{name === 'rebase'
        ? ', and so are changes that are not staged'
        : ''}. This cannot be undone.
    </p>
  </Confirm>
{/if}
