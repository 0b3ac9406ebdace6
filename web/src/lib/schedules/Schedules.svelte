<script lang="ts">
  import { onMount } from 'svelte'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import Panel from '../page/Panel.svelte'
  import { poll } from '../poll.svelte.ts'
  import { schedulesApi, type Listing } from './api.ts'
  import Editor from './Editor.svelte'
  import Schedule from './Schedule.svelte'

  const REFRESH_MS = 3000
  const loaded = new Loaded<Listing>()
  const read = (): Promise<void> => loaded.load(schedulesApi.list)
  let adding = $state(false)

  onMount(() => void read())
  poll(read, REFRESH_MS)
</script>

<Page title="Schedules">
  {#snippet beside()}
    <button class="button primary" disabled={!loaded.value} onclick={() => (adding = true)}>
      New schedule
    </button>
  {/snippet}
  <Await {loaded} retry={read}>
    {#snippet children(listing)}
      {#each listing.schedules as schedule (schedule.id)}
        <Schedule {schedule} {listing} changed={read} />
      {:else}
        <Panel title="Nothing is scheduled">
          <p>
            A schedule runs a prompt or a workflow at set times, or when a webhook is called. Each
            run gets a new chat, under the usual policy and limits.
          </p>
        </Panel>
      {/each}
      {#if adding}<Editor {listing} saved={read} close={() => (adding = false)} />{/if}
    {/snippet}
  </Await>
</Page>
