<!-- @component Shows a pull request's checks, and merges the commit that was in the list. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Field from '../page/Field.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import { forgesApi, type CheckedPull, type Pull, type RepoName } from './api.ts'

  const CHECKS = {
    none: 'It has no checks.',
    pending: 'Its checks are still running.',
    passed: 'Its checks have passed.',
    failed: 'Its checks have failed.',
  }

  const { repo, pull, close }: { repo: RepoName; pull: Pull; close: () => void } = $props()
  const loaded = new Loaded<CheckedPull>()
  const read = (): void => void loaded.load(() => forgesApi.pull(repo, pull.number))
  let method = $state('merge')
  onMount(read)
</script>

<Confirm
  title="Merge #{pull.number} into {pull.base}?"
  submit="Merge it"
  act={() => forgesApi.merge(repo, pull, method)}
  {close}
>
  <p class="verbatim">{pull.title}</p>
  <Await {loaded} retry={read}>
    {#snippet children({ head, checked, checks, mergeability })}
      {const unpassed = $derived(checks.filter(({ state }) => state !== 'passed'))}
      {#if head !== pull.head}
        <p role="alert">Its branch has moved since this list was read. Cancel, and look again.</p>
      {:else}
        <p>{CHECKS[checked]}{mergeability === 'conflicts' ? ' It has conflicts.' : ''}</p>
        {#each unpassed as { name, state }, position (position)}
          <p class="note verbatim">{name}: {state}</p>
        {/each}
      {/if}
    {/snippet}
  </Await>
  <Field label="As">
    <select bind:value={method}>
      <option value="merge">A merge commit</option>
      <option value="squash">One squashed commit</option>
    </select>
  </Field>
</Confirm>
