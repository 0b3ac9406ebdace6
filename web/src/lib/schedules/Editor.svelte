<!-- @component Makes a schedule, or changes the one that it is given. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { debounce } from '../debounce.svelte.ts'
  import { Loaded } from '../loaded.svelte.ts'
  import Field from '../page/Field.svelte'
  import Exact from '../page/Exact.svelte'
  import TrustField from '../page/TrustField.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import { TRUST } from '../trust.ts'
  import Confirm from '../ui/Confirm.svelte'
  import { schedulesApi, type Listing, type Plan, type Schedule } from './api.ts'

  interface Props {
    schedule?: Schedule
    listing: Listing
    saved: () => Promise<void>
    close: () => void
  }

  const PAUSE_MS = 300
  const { schedule, listing, saved, close }: Props = $props()
  const overview = getOverview()
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  const blank: Plan = { text: '', cron: 'weekdays 9:00', zone: timeZone }
  const { text, cron, zone, place, project, agent, trust } = untrack(() => schedule) ?? blank
  const plan = $state<Plan>({ text, cron, zone, place, project, agent, trust })
  const coming = new Loaded<{ times: string[] }>()

  debounce(
    () => ({ when: plan.cron?.trim(), where: plan.zone ?? timeZone }),
    ({ when, where }) => when && coming.load(() => schedulesApi.times(when, where)),
    PAUSE_MS,
  )

  const act = (): Promise<void> => schedulesApi.save(plan, schedule?.id).then(saved)
</script>

{#snippet picker(
  key: 'place' | 'project' | 'agent',
  label: string,
  none: string,
  options: string[][],
)}
  <Field {label}>
    <select bind:value={plan[key]}>
      <option value={undefined}>{none}</option>
      {#each options as [value, name = value] (value)}<option {value}>{name}</option>{/each}
    </select>
  </Field>
{/snippet}

<Confirm title={schedule ? 'Edit the schedule' : 'New schedule'} submit="Save" {act} {close}>
  <Field label="Prompt" hint="or /workflow, or /goal">
    <textarea rows="3" required bind:value={plan.text}></textarea>
  </Field>
  <div class="pair">
    <Exact label="When" hint="or a cron line" placeholder="No set time" bind:value={plan.cron} />
    <Field label="Time zone">
      <input list="zones" required autocomplete="off" spellcheck="false" bind:value={plan.zone} />
    </Field>
  </div>
  <datalist id="zones">
    {#each Intl.supportedValuesOf('timeZone') as name (name)}<option value={name}></option>{/each}
  </datalist>
  <p class="note" role="status">
    {#if !plan.cron?.trim()}
      It runs only when you or its webhook start it.
    {:else}
      {coming.error || (coming.value && `${coming.value.times.join('; ')}…`)}
    {/if}
  </p>
  <div class="pair">
    {@render picker(
      'place',
      'Report to',
      'The web app only',
      listing.places.map(({ key, label }) => [key, label]),
    )}
    {@render picker(
      'project',
      'Project',
      'The default',
      listing.projects.map((name) => [name]),
    )}
    {@render picker(
      'agent',
      'Agent',
      'The default',
      overview.status?.agents.map(({ name, label }) => [name, label]) ?? [],
    )}
    <TrustField bind:value={plan.trust} />
  </div>
  {#if plan.trust}<p class="note">{TRUST[plan.trust]}</p>{/if}
</Confirm>

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.75rem;
  }

  select {
    width: 100%;
  }
</style>
