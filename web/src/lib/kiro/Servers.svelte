<script lang="ts">
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Notice from '../ui/Notice.svelte'
  import AddServer from './AddServer.svelte'
  import { kiroApi, type ServerList } from './api.ts'
  import Server from './Server.svelte'

  const EVERY_MS = 1500
  const loaded = new Loaded<ServerList>()
  const read = (): Promise<void> => loaded.load(kiroApi.watch)
  let visibility = $state<DocumentVisibilityState>()

  $effect(() => {
    if (visibility === 'hidden') return
    let timer: ReturnType<typeof setTimeout>
    let isSeen = true
    // One at a time, or on a slow line each answer would be outdated by the next request.
    const look = (): void => void read().then(() => isSeen && (timer = setTimeout(look, EVERY_MS)))
    look()
    return () => {
      isSeen = false
      clearTimeout(timer)
    }
  })
</script>

<svelte:document bind:visibilityState={visibility} />

<Await {loaded} retry={read}>
  {#snippet children({ servers, signIn, problems })}
    {#each problems as text (text)}<Notice level="warning" {text} />{/each}
    {#each servers as server (server.name)}
      <Server {server} signIn={signIn?.server === server.name ? signIn : undefined} {read} />
    {/each}
    <AddServer {read} />
  {/snippet}
</Await>
