<!-- @component The settings of a repository that most people leave alone. -->
<script lang="ts">
  import Field from '../page/Field.svelte'
  import Exact from '../page/Exact.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Fold from '../ui/Fold.svelte'
  import type { Choice, Phase, RepoSettings, Scan } from './api.ts'
  import { PHASES, SCANS } from './labels.ts'

  const { settings = $bindable() }: { settings: RepoSettings } = $props()
  const overview = getOverview()
  let phase = $state<Phase>('work')

  const getter = (key: keyof Choice) => () => settings.phases[phase]?.[key]
  const setter = (key: keyof Choice) => (value: string | undefined) =>
    (settings.phases[phase] = { ...settings.phases[phase], [key]: value })

  function toggle(scan: Scan): void {
    settings.scans = [...new Set(settings.scans).symmetricDifference(new Set([scan]))]
  }
</script>

<label class="tick">
  <input type="checkbox" bind:checked={settings.milestones} />
  Land a milestone’s issues on a branch of its own
</label>
<div>
  <Fold>
    {#snippet summary()}Agent, model and effort{/snippet}
    <div class="cluster">
      <Field label="Phase">
        <select bind:value={phase}>
          {#each Object.entries(PHASES) as [value, name] (value)}<option {value}>
              {name}
            </option>{/each}
        </select>
      </Field>
      <Field label="Agent">
        <select bind:value={getter('agent'), setter('agent')}>
          <option value={undefined}>The default</option>
          {#each overview.status?.agents ?? [] as { name, label } (name)}
            <option value={name}>{label}</option>
          {/each}
        </select>
      </Field>
      <Exact
        label="Model"
        placeholder="The default"
        bind:value={getter('model'), setter('model')}
      />
      <Exact
        label="Effort"
        placeholder="The default"
        bind:value={getter('effort'), setter('effort')}
      />
    </div>
  </Fold>
  <Fold>
    {#snippet summary()}Scans when idle ({settings.scans.length || 'off'}){/snippet}
    {#each Object.keys(SCANS) as Scan[] as value (value)}
      <label class="tick">
        <input
          type="checkbox"
          checked={settings.scans.includes(value)}
          onchange={() => toggle(value)}
        />{SCANS[value]}
      </label>
      {#if settings.scans.includes(value)}
        <Field label="What to look for" hint="in place of the usual">
          <textarea rows="2" bind:value={settings.scanPrompts[value]}></textarea>
        </Field>
      {/if}
    {/each}
    <Field label="Days between scans">
      <input type="number" min="0" step="any" bind:value={settings.scanDays} />
    </Field>
  </Fold>
  <Fold>
    {#snippet summary()}Callbacks ({settings.callbacks.length}){/snippet}
    {#each settings.callbacks as callback, position (callback)}
      <div class="cluster">
        <Exact label="Address or command" placeholder="https://…" bind:value={callback.run} />
        <Field label="When">
          <select bind:value={callback.on}>
            <option value="always">Always</option>
            <option value="success">On success</option>
            <option value="failure">On failure</option>
          </select>
        </Field>
        <button
          class="button quiet"
          type="button"
          onclick={() => settings.callbacks.splice(position, 1)}
        >
          Remove
        </button>
      </div>
    {/each}
    <button
      class="button"
      type="button"
      onclick={() => settings.callbacks.push({ on: 'always', run: '' })}
    >
      Add a callback
    </button>
  </Fold>
</div>

<style>
  .tick {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    min-height: 2rem;
    font-size: 0.875rem;
  }
</style>
