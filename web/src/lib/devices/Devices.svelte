<script lang="ts">
  import { onMount } from 'svelte'
  import { Action } from '../action.svelte.ts'
  import { dotted, moment } from '../format.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Entry from '../page/Entry.svelte'
  import Page from '../page/Page.svelte'
  import Panel from '../page/Panel.svelte'
  import Notices from '../push/Notices.svelte'
  import Choices from '../ui/Choices.svelte'
  import Failure from '../ui/Failure.svelte'
  import { devicesApi, type DeviceList } from './api.ts'
  import Pair from './Pair.svelte'

  const loaded = new Loaded<DeviceList>()
  const revoking = new Action()
  const read = (): void => void loaded.load(devicesApi.list)
  onMount(read)

  function revoke(id: string): void {
    void revoking.queue(() => devicesApi.revoke(id)).then(read)
  }
</script>

<Page title="Devices">
  <Notices />
  <Pair onpaired={read} />
  <Panel
    title="Signed in"
    about="Each has all of an owner’s rights. Revoking one cuts it off at once."
  >
    <Failure of={revoking} />
    <Await {loaded} retry={read}>
      {#snippet children({ devices, current })}
        {#each devices as { id, name, createdAt, seenAt } (id)}
          {const seen = $derived(id === current ? 'This one' : `Last seen ${moment(seenAt)}`)}
          <Entry title={name} note={dotted(seen, `since ${moment(createdAt)}`)}>
            {#if id !== current}
              <Choices choices={[{ label: 'Revoke' }]} choose={() => revoke(id)} />
            {/if}
          </Entry>
        {/each}
      {/snippet}
    </Await>
  </Panel>
</Page>
