<script lang="ts">
  import { page } from '$app/state'
  import { counted, titleOf } from '../format.ts'
  import type { Usage } from '../gateway.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Await from '../page/Await.svelte'
  import Page from '../page/Page.svelte'
  import Panel from '../page/Panel.svelte'
  import Tabs from '../page/Tabs.svelte'
  import { usageApi } from './api.ts'
  import LimitsForm from './LimitsForm.svelte'
  import Plot from './Plot.svelte'
  import Quota from './Quota.svelte'
  import Spenders from './Spenders.svelte'

  const SPANS = { 7: '7 days', 30: '30 days', 90: '90 days' }
  const asked = $derived(page.url.searchParams.get('days') ?? '')
  const span = $derived(Object.hasOwn(SPANS, asked) ? asked : '30')
  const loaded = new Loaded<Usage>()
  const read = (): Promise<void> => loaded.load(() => usageApi.report(span))
  $effect(() => void read())

  function sum({ days }: Usage, what: 'credits' | 'turns'): number {
    return days.reduce((total, day) => total + day[what], 0)
  }
</script>

<svelte:document onvisibilitychange={() => document.hidden || read()} />

<Page title="Usage">
  <Tabs label="Span" name="days" tabs={SPANS} current={span} />
  <Await {loaded} retry={read}>
    {#snippet children(usage)}
      <Panel title="Credits by day">
        <dl>
          <div>
            <dt class="note">Today</dt>
            <dd>
              {usage.days.at(-1)?.credits.toFixed(2)}
              {#if usage.today}<span class="note">of {usage.today.toLocaleString()}</span>{/if}
            </dd>
          </div>
          <div>
            <dt class="note">In {usage.days.length} days</dt>
            <dd>
              {sum(usage, 'credits').toFixed(2)}
              <span class="note">in {counted(sum(usage, 'turns'), 'turn')}</span>
            </dd>
          </div>
        </dl>
        <Plot days={usage.days} limit={usage.today} />
      </Panel>
      <Spenders
        title="By chat"
        noun="chat"
        spenders={usage.chats.map((chat) => ({ ...chat, name: titleOf(chat) }))}
      />
      <Spenders title="By person" noun="name" spenders={usage.people} />
      <Quota />
      <LimitsForm {usage} changed={read} />
    {/snippet}
  </Await>
</Page>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 2rem;
  }

  dd {
    font-size: 1.5rem;
    font-weight: 600;
    line-height: 1.2;
  }

  dd .note {
    font-weight: 400;
  }
</style>
