<script lang="ts">
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import { poll } from '../poll.svelte.ts'
  import Notice from '../ui/Notice.svelte'
  import AddServer from './AddServer.svelte'
  import { kiroApi, type ServerList } from './api.ts'
  import Server from './Server.svelte'

  const EVERY_MS = 1500
  const { active }: { active: boolean } = $props()
  const loaded = new Loaded<ServerList>()
  const read = (): Promise<void> => loaded.load(kiroApi.watch)

  $effect(() => {
    if (active) void read()
  })
  poll(read, EVERY_MS, () => active)
</script>

<Await {loaded} retry={read}>
  {#snippet children({ servers, signIn, problems })}
    {#each problems as text (text)}<Notice level="warning" {text} />{/each}
    {#each servers as server (server.name)}
      <Server {server} signIn={signIn?.server === server.name ? signIn : undefined} {read} />
    {/each}
    <AddServer {read} />
  {/snippet}
</Await>
