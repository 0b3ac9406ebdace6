<script lang="ts">
  import { onMount } from 'svelte'
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import Confirm from '../../ui/Confirm.svelte'
  import type { Git } from './git.svelte.ts'

  const { git, current, close }: { git: Git; current?: string | null; close: () => void } = $props()
  const fetched = new Loaded<{ branches: string[]; current?: string }>()
  let fetching: Promise<void>
  let branch = $derived.by(() => {
    const { branches = [], current: theirs } = fetched.value ?? {}
    return [current, theirs].find((each) => each && branches.includes(each)) ?? branches[0]
  })

  function fetchAll(): void {
    fetching = fetched.load(() => git.post('fetch'))
  }
  onMount(fetchAll)

  async function pull(): Promise<void> {
    await fetching
    if (!branch) throw new Error('There is no branch to pull.')
    await git.merge(branch, true)
  }
</script>

<Confirm title="Pull from the project" submit="Pull" act={pull} {close}>
  <Await loaded={fetched} retry={fetchAll}>
    {#snippet children({ branches })}
      <select aria-label="The project’s branch" bind:value={branch}>
        {#each branches as name, position (position)}<option>{name}</option>{/each}
      </select>
      <p class="note">Its commits are merged into this chat’s branch.</p>
    {/snippet}
  </Await>
</Confirm>
