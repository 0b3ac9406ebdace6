<script lang="ts">
  import { onMount } from 'svelte'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import Panel from '../page/Panel.svelte'
  import { Stream } from '../stream.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import { toolsApi, type Listing } from './api.ts'
  import Debian from './Debian.svelte'
  import Find from './Find.svelte'
  import Installed from './Installed.svelte'
  import LanguageServers from './LanguageServers.svelte'

  const loaded = new Loaded<Listing>()
  const read = (): Promise<void> => loaded.load(toolsApi.list)
  const stream = new Stream<Listing>({
    path: () => read().then(() => '/api/tools/events'),
    receive: (listing) => loaded.set(listing),
  })
  onMount(() => stream.start())
</script>

<Page title="Tools">
  <Await {loaded} retry={read}>
    {#snippet children({ tools, languageServers, debian })}
      {#if !loaded.error}<Failure of={{ error: stream.problem }} />{/if}
      <Find />
      <Panel title="Installed" about="Every workspace has these on its PATH, at once.">
        {#each tools as tool (tool.name)}
          <Installed {tool} />
        {:else}
          <p class="note">Nothing yet.</p>
        {/each}
      </Panel>
      <LanguageServers servers={languageServers} {tools} />
      {#if debian}<Debian />{/if}
    {/snippet}
  </Await>
</Page>
