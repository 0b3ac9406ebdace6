<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import type { Limits, Usage } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import { usageApi } from './api.ts'

  const FIELDS: [keyof Limits, string][] = [
    ['dayCredits', 'Credits a day, in all'],
    ['personCredits', 'Credits a day, each person'],
    ['chatCredits', 'Credits for one chat'],
    ['turnMinutes', 'Minutes for one turn'],
  ]

  const { usage, changed }: { usage: Usage; changed: () => Promise<void> } = $props()
  const saving = new Action()
  /** Only these are sent, so that a limit which was changed elsewhere stays. Null is a blank. */
  let edits = $state<{ [Name in keyof Limits]?: number | null }>({})
  let saved = $state(false)

  function shown(name: keyof Limits): number | null | undefined {
    return edits[name] === undefined ? usage.limits[name] || null : edits[name]
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void saving.run(async () => {
      const sent = { ...edits }
      const limits = Object.entries(sent).map(([name, limit]) => [name, limit ?? 0] as const)
      await usageApi.setLimits(Object.fromEntries(limits))
      await changed()
      // Typing may have gone on meanwhile.
      for (const [name] of FIELDS) if (edits[name] === sent[name]) delete edits[name]
      saved = !Object.keys(edits).length
    })
  }
</script>

<Panel title="Limits" about="At a limit, work pauses with a card to raise it.">
  <form class="stack" {onsubmit} oninput={() => (saved = false)}>
    <div class="fields">
      {#each FIELDS as [name, label] (name)}
        {const fixed = $derived(usage.fixed.includes(name))}
        <Field {label} hint={fixed ? 'set by the environment' : ''}>
          <input
            type="number"
            min="0"
            step="any"
            inputmode="decimal"
            placeholder="No limit"
            disabled={fixed}
            bind:value={() => shown(name), (limit) => (edits[name] = limit ?? null)}
          />
        </Field>
      {/each}
    </div>
    <Notice level="info" text={usage.overshoot} />
    <div class="cluster">
      <button class="button primary" disabled={!Object.keys(edits).length}>Save limits</button>
      <span class="note" role="status">{saved ? 'Saved.' : ''}</span>
    </div>
    <Failure of={saving} />
  </form>
</Panel>

<style>
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.75rem;
  }
</style>
