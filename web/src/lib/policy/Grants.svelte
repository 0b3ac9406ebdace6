<script lang="ts">
  import { onMount } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import { capitalised, dotted, moment } from '../format.ts'
  import type { Grant } from '../gateway.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Entry from '../page/Entry.svelte'
  import Panel from '../page/Panel.svelte'
  import Choices from '../ui/Choices.svelte'
  import Failure from '../ui/Failure.svelte'
  import { policyApi } from './api.ts'

  const loaded = new Loaded<{ grants: Grant[] }>()
  const revoking = new Action()
  const read = (): void => void loaded.load(policyApi.grants)
  onMount(read)

  function revoke(id: string): void {
    void revoking.queue(async () => loaded.set(await policyApi.revoke(id)))
  }
</script>

<Panel
  title="Decided for good"
  about="Each Always, and each answer on a project’s own agent settings."
>
  <Failure of={revoking} />
  <Await {loaded} retry={read}>
    {#snippet children({ grants })}
      {#each grants as { id, words, where, by, at } (id)}
        <Entry title={capitalised(words)} note={dotted(`In ${where}`, by, moment(at))}>
          <Choices choices={[{ label: 'Revoke' }]} choose={() => revoke(id)} />
        </Entry>
      {:else}
        <p class="note">Nothing yet. Pressing Always on a card adds it here.</p>
      {/each}
    {/snippet}
  </Await>
</Panel>
