<script lang="ts">
  import { page } from '$app/state'
  import Kept from '../page/Kept.svelte'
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
  <Kept shown={tab === 'servers'}><Servers active={tab === 'servers'} /></Kept>
  <Kept shown={tab === 'instructions'}><Instructions /></Kept>
</Page>
