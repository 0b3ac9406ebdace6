<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import type { Applicant } from '../gateway.ts'
  import Field from '../page/Field.svelte'
  import Panel from '../page/Panel.svelte'
  import Failure from '../ui/Failure.svelte'
  import { devicesApi } from './api.ts'

  const { onpaired }: { onpaired: () => void } = $props()
  const pairing = new Action()
  let code = $state('')
  let applicant = $state.raw<Applicant>()

  function find(event: SubmitEvent): void {
    event.preventDefault()
    void pairing.run(async () => (applicant = await devicesApi.find(code)))
  }

  async function admit(id: string): Promise<void> {
    await pairing.run(() => devicesApi.confirm(id))
    forget()
    onpaired()
  }

  function forget(): void {
    applicant = undefined
    code = ''
  }
</script>

<Panel title="Pair a browser" about="Open this site on the other device, and it shows a code.">
  {#if applicant}
    {const { id, name, address } = $derived(applicant)}
    <p role="alert">
      <strong>{name}</strong>, from {address}, asks for all of an owner’s rights. Sign it in only if
      it is in your own hands.
    </p>
    <div class="row">
      <button class="button primary" onclick={() => admit(id)}>Sign it in</button>
      <button class="button" onclick={forget}>Cancel</button>
    </div>
  {:else}
    <form class="row" onsubmit={find}>
      <Field label="Its code">
        <input bind:value={code} inputmode="numeric" autocomplete="off" required />
      </Field>
      <button class="button primary">Continue</button>
    </form>
  {/if}
  <Failure of={pairing} />
</Panel>

<style>
  .row {
    display: flex;
    align-items: end;
    gap: 0.5rem;
  }
</style>
