<script lang="ts">
  import { onMount } from 'svelte'
  import { dotted } from '../format.ts'
  import type { Quota } from '../gateway.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Panel from '../page/Panel.svelte'
  import { usageApi } from './api.ts'
  import Share from './Share.svelte'

  const loaded = new Loaded<{ quota: Quota | null }>()
  const read = (): void => void loaded.load(usageApi.quota)
  const { plan, resets } = $derived<Partial<Quota>>(loaded.value?.quota ?? {})
  onMount(read)
</script>

<Panel title="The account’s quota" about={dotted(plan, resets && `Resets ${resets}`)}>
  <Await {loaded} retry={read}>
    {#snippet children({ quota })}
      {#each quota?.meters ?? [] as { name, used, limit }, position (position)}
        <Share share={used / limit} figure="{used.toLocaleString()} of {limit.toLocaleString()}">
          {name}
        </Share>
      {:else}
        <p class="note">The agent reports no quota.</p>
      {/each}
    {/snippet}
  </Await>
</Panel>
