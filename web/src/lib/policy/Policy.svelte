<script lang="ts">
  import { onMount } from 'svelte'
  import { page } from '$app/state'
  import Await from '../page/Await.svelte'
  import Kept from '../page/Kept.svelte'
  import Page from '../page/Page.svelte'
  import Tabs from '../page/Tabs.svelte'
  import { askIfUnsaved } from '../page/unsaved.ts'
  import Notice from '../ui/Notice.svelte'
  import AddRule from './AddRule.svelte'
  import Bundled from './Bundled.svelte'
  import Grants from './Grants.svelte'
  import Log from './Log.svelte'
  import OwnRules from './OwnRules.svelte'
  import { Rules } from './rules.ts'
  import Trial from './Trial.svelte'

  const TABS = { rules: 'Rules', test: 'Test', always: 'Always', log: 'Log' }
  const asked = $derived(page.url.searchParams.get('tab') ?? '')
  const tab = $derived(Object.hasOwn(TABS, asked) ? asked : 'rules')
  const rules = new Rules()
  onMount(() => void rules.read())
  askIfUnsaved(() => rules.edited, 'Your edit of the rules is not saved. Leave it behind?')
</script>

<Page title="Policy">
  <Tabs label="Policy" name="tab" tabs={TABS} current={tab} />
  {#if rules.loaded.value?.problem}<Notice level="warning" text={rules.loaded.value.problem} />{/if}
  {#each rules.loaded.value?.unenforced ?? [] as text, position (position)}
    <Notice level="warning" {text} />
  {/each}
  <Kept shown={tab === 'rules'}>
    <Await loaded={rules.loaded} retry={() => rules.read()}>
      {#snippet children({ bundled })}
        <AddRule {rules} />
        <OwnRules {rules} />
        <Bundled {bundled} />
      {/snippet}
    </Await>
  </Kept>
  <Kept shown={tab === 'test'}><Trial {rules} active={tab === 'test'} /></Kept>
  {#if tab === 'always'}
    <Grants />
  {:else if tab === 'log'}
    <Log />
  {/if}
</Page>
