<!-- @component One field and its button. -->
<script lang="ts">
  import type { Action } from '../action.svelte.ts'
  import Field from '../page/Field.svelte'
  import Failure from '../ui/Failure.svelte'

  interface Props {
    label: string
    submit: string
    value: string
    action: Action
    act: () => Promise<unknown>
  }

  let { label, submit, value = $bindable(), action, act }: Props = $props()

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void action.run(act)
  }
</script>

<form {onsubmit}>
  <Field {label}>
    <input bind:value autocapitalize="off" autocomplete="off" spellcheck="false" required />
  </Field>
  <button class="button primary" disabled={action.busy}>{submit}</button>
</form>
<Failure of={action} />

<style>
  form {
    display: flex;
    align-items: end;
    gap: 0.5rem;
  }
</style>
