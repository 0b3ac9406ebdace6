<!-- @component What Kiro has been given in this chat. -->
<script lang="ts">
  import { page } from '$app/state'
  import Kept from '../../page/Kept.svelte'
  import Tabs from '../../page/Tabs.svelte'
  import type { PanelProps } from '../../workbench/place.ts'
  import { KiroApi } from './api.ts'
  import Inventory from './Inventory.svelte'
  import Knowledge from './Knowledge.svelte'
  import Workflows from './Workflows.svelte'

  const TABS = { inventory: 'Inventory', knowledge: 'Knowledge', workflows: 'Workflows' }
  const { chat, active }: PanelProps = $props()
  const api = $derived(new KiroApi(chat))
  const tab = $derived(
    Object.keys(TABS).find((each) => each === page.url.searchParams.get('tab')) ?? 'inventory',
  )
  const shown = $derived(active && tab)
</script>

<div class="kiro stack">
  <Tabs label="Kiro" name="tab" within="panel=kiro&" tabs={TABS} current={tab} />
  <Kept shown={shown === 'knowledge'}><Knowledge {api} active={shown === 'knowledge'} /></Kept>
  {#if shown === 'workflows'}
    <Workflows {api} />
  {:else if shown === 'inventory'}
    <Inventory {api} />
  {/if}
</div>

<style>
  .kiro {
    --gap: 0.75rem;
    position: relative;
    grid-auto-rows: max-content;
    height: 100%;
    padding: 0.75rem;
    overflow-y: auto;
  }
</style>
