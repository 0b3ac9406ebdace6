<!-- @component A connected server's tools, prompts and resources. -->
<script lang="ts">
  import { counted, dotted } from '../format.ts'
  import Entry from '../page/Entry.svelte'
  import Fold from '../ui/Fold.svelte'
  import { kiroApi, type Live } from './api.ts'
  import Fetched, { type Offer } from './Fetched.svelte'

  const { server, live }: { server: string; live?: Live } = $props()
  const { tools, prompts, resources } = $derived(live ?? { tools: [], prompts: [], resources: [] })
  let opened = $state.raw<Offer>()

  const offers: Offer[] = $derived([
    ...prompts.map((prompt) => ({
      title: prompt.title,
      note: dotted('Prompt', prompt.description),
      fields: prompt.arguments,
      fetch: (values: Record<string, string>) => kiroApi.prompt(server, prompt.name, values),
    })),
    ...resources.map(({ name, description, uri }) => ({
      title: name,
      note: dotted('Resource', description ?? uri),
      fields: [],
      fetch: () => kiroApi.resource(server, uri),
    })),
  ])
</script>

{#if live?.state === 'connected'}
  <Fold>
    {#snippet summary()}
      {dotted(
        counted(tools.length, 'tool'),
        prompts.length > 0 && counted(prompts.length, 'prompt'),
        resources.length > 0 && counted(resources.length, 'resource'),
      )}
    {/snippet}
    {#each tools as { name, description }, position (position)}
      <p><span class="mono">{name}</span> <span class="note">{description}</span></p>
    {/each}
    {#each offers as offer, position (position)}
      <Entry title={offer.title} note={offer.note}>
        <button class="button" onclick={() => (opened = offer)}>Open</button>
      </Entry>
    {/each}
  </Fold>
{/if}

<!-- It outlasts the connection, which Kiro may drop and make again at any time. -->
{#if opened}<Fetched offer={opened} close={() => (opened = undefined)} />{/if}
