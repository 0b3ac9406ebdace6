<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { capitalised, titleOf } from '../format.ts'
  import type { Decision, Trial } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import { getOverview } from '../shell/overview.svelte.ts'
  import { TRUST } from '../trust.ts'
  import Failure from '../ui/Failure.svelte'
  import Notice from '../ui/Notice.svelte'
  import { policyApi } from './api.ts'
  import { CAPABILITIES } from './capabilities.ts'
  import Effect from './Effect.svelte'
  import Exact from '../page/Exact.svelte'
  import Kind from './Kind.svelte'
  import Scope from './Scope.svelte'

  const { unsaved }: { unsaved: boolean } = $props()
  const overview = getOverview()
  const testing = new Action()
  let trial = $state<Trial>({ capability: 'shell', subject: '' })
  let tried = $state.raw<{ asked: string; decision: Decision }>()
  // An answer is shown only beside its own question.
  const decision = $derived(tried?.asked === JSON.stringify(trial) ? tried.decision : undefined)
  const { subject, example } = $derived(CAPABILITIES[trial.capability])
  const blank = $derived(trial.chat ? 'The chat’s' : 'Default')

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void testing.run(async () => {
      tried = undefined
      tried = { asked: JSON.stringify(trial), decision: await policyApi.test(trial) }
    })
  }
</script>

<Panel title="Test a decision" about="See what would become of a call. Nothing is run.">
  {#if unsaved}<Notice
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
      <Field label="Trust">
        <select bind:value={trial.trust}>
          <option value={undefined}>{blank}</option>
          {#each Object.keys(TRUST) as level (level)}
            <option value={level}>{capitalised(level)}</option>
          {/each}
        </select>
      </Field>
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
