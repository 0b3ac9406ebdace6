<script lang="ts">
  import { page } from '$app/state'
  import Page from '../page/Page.svelte'
  import Tabs from '../page/Tabs.svelte'
  import Instructions from './Instructions.svelte'
  import Servers from './Servers.svelte'

  const TABS = { servers: 'Servers', instructions: 'Instructions' }
  const tab = $derived(
    page.url.searchParams.get('tab') === 'instructions' ? 'instructions' : 'servers',
  )
</script>

<Page title="Kiro">
  <Tabs label="Kiro" name="tab" tabs={TABS} current={tab} />
  {#if tab === 'servers'}<Servers />{/if}
  <!-- Kept, so that a look at the servers loses no edit. -->
  <div hidden={tab !== 'instructions'}><Instructions /></div>
</Page>
