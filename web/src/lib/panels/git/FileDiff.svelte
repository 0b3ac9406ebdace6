<script lang="ts">
  import Hunks from '../../changes/Hunks.svelte'
  import type { Patch } from '../../changes/hunks.ts'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import type { Git } from './git.svelte.ts'

  const { git, file, side }: { git: Git; file: string; side: string } = $props()
  const patch = new Loaded<Patch>()
  const read = (): void => void patch.load(() => git.get('patch', { file, side }))

  $effect(() => git.state.value && read())
</script>

<Await loaded={patch} retry={read}>
  {#snippet children(of)}<Hunks {of} />{/snippet}
</Await>
