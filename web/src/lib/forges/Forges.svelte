<script lang="ts">
  import { onMount } from 'svelte'
  import { page } from '$app/state'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import { poll } from '../poll.svelte.ts'
  import Account from './Account.svelte'
  import { forgesApi, type Forge } from './api.ts'
  import Repository from './Repository.svelte'

  const loaded = new Loaded<Forge[]>()
  const read = (): void => void loaded.load(forgesApi.list)
  const forge = $derived(page.url.searchParams.get('forge'))
  const path = $derived(page.url.searchParams.get('path'))
  const isSigningIn = $derived(loaded.value?.some(({ code }) => code))
  onMount(read)
  poll(read, 1000, () => isSigningIn === true)
</script>

<Page title="Forges">
  {#snippet beside()}
    {#if forge && path}<a class="button quiet" href="/forges">All repositories</a>{/if}
  {/snippet}
  {#if forge && path}
    {#key page.url.search}<Repository repo={{ forge, path }} />{/key}
  {:else}
    <Await {loaded} retry={read}>
      {#snippet children(forges)}
        {#each forges.toSorted((a, b) => +b.connected - +a.connected) as each (each.name)}
          <Account forge={each} changed={read} />
        {/each}
      {/snippet}
    </Await>
  {/if}
</Page>
