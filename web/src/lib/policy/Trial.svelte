<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { titleOf } from '../format.ts'
  import type { Decision, Trial } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import TrustField from '../page/TrustField.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import { policyApi } from './api.ts'
  import { CAPABILITIES } from './capabilities.ts'
  import Effect from './Effect.svelte'
  import Exact from '../page/Exact.svelte'
  import Kind from './Kind.svelte'
  import type { Rules } from './rules.ts'
  import Scope from './Scope.svelte'

  const { rules, active }: { rules: Rules; active: boolean } = $props()
  const overview = getOverview()
  const testing = new Action()
  let trial = $state<Trial>({ capability: 'shell', subject: '' })
  let tried = $state.raw<{ asked: string; decision: Decision }>()
  // An answer is shown only beside its own question, and under the rules that gave it.
  const asked = $derived(JSON.stringify([trial, rules.stored]))
  const decision = $derived(tried?.asked === asked ? tried.decision : undefined)
  const { subject, example } = $derived(CAPABILITIES[trial.capability])
  const blank = $derived(trial.chat ? 'The chat’s' : 'Default')

  // An Always may be revoked on another tab.
  $effect(() => {
    if (!active) tried = undefined
  })

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void testing.run(async () => {
      tried = undefined
      tried = { asked, decision: await policyApi.test(trial) }
    })
  }
</script>

<Panel title="Test a decision" about="See what would become of a call. Nothing is run.">
  {#if rules.edited}<Notice
      level="info"
      text="Your edit of the rules counts only once it is saved."
    />{/if}
  <form class="stack" {onsubmit}>
    <Kind bind:value={trial.capability} />
    <Exact label={subject} placeholder={example} bind:value={trial.subject} />
    <div class="cluster">
      <Field label="In the chat">
        <select bind:value={trial.chat}>
          <option value={undefined}>None</option>
          {#each overview.chats ?? [] as chat (chat.id)}
            <option value={chat.id}>{titleOf(chat)}</option>
          {/each}
        </select>
      </Field>
      <TrustField {blank} bind:value={trial.trust} />
    </div>
    <Scope bind:scope={trial} {blank} />
    <div class="stack">
      <div><button class="button primary">Test</button></div>
      <Failure of={testing} />
    </div>
    <div role="status">
      {#if decision}
        <div class="stack decision">
          <p class="cluster">
            <Effect effect={decision.effect} />
            {#if decision.rule}
              <span>by the rule <code>{decision.rule}</code></span>
            {/if}
          </p>
          <p class="verbatim">{decision.reason}</p>
          {#each decision.offer ?? [] as { words }, position (position)}
            <p class="note">Its card would offer: Always allow {words}</p>
          {/each}
        </div>
      {/if}
    </div>
  </form>
</Panel>

<style>
  .decision {
    --gap: 0.375rem;
    padding: 0.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: 0.9375rem;
  }
</style>
