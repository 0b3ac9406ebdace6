<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import type { RuleForm } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import { policyApi } from './api.ts'
  import { CAPABILITIES } from './capabilities.ts'
  import Exact from '../page/Exact.svelte'
  import Kind from './Kind.svelte'
  import type { Rules } from './rules.ts'
  import Scope from './Scope.svelte'

  const { rules }: { rules: Rules } = $props()
  const adding = new Action()
  let form = $state<RuleForm>({ effect: 'deny', capability: 'shell', match: '' })
  let added = $state(false)
  const { subject, pattern } = $derived(CAPABILITIES[form.capability])
  const label = $derived({ Command: 'Command begins with', Address: 'Host' }[subject] ?? subject)

  async function add(): Promise<void> {
    added = false
    const unbounded = `This rule would apply to every call of the kind “${CAPABILITIES[form.capability].label}”. Add it?`
    if (!form.match?.trim() && !confirm(unbounded)) return
    await policyApi.add(form)
    form.match = ''
    await rules.read()
    added = true
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void adding.run(add)
  }
</script>

<Panel title="Add a rule" about="Deny beats ask, and ask beats allow.">
  <form class="stack" {onsubmit} oninput={() => (added = false)}>
    <div class="cluster">
      <Field label="Decision">
        <select bind:value={form.effect}>
          <option value="deny">Deny</option>
          <option value="ask">Always ask</option>
          <option value="allow">Allow</option>
        </select>
      </Field>
      <Kind bind:value={form.capability} />
    </div>
    <Exact {label} hint="* matches anything" placeholder={pattern} bind:value={form.match} />
    <Scope bind:scope={form} blank="Any" />
    <div class="cluster">
      <button class="button primary" disabled={rules.edited}>Add rule</button>
      <span class="note" role="status">
        {#if rules.edited}
          First save or discard your edit below.
        {:else if added}
          Added to the end of your rules.
        {/if}
      </span>
    </div>
    <Failure of={adding} />
  </form>
</Panel>
