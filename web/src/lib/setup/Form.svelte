<script lang="ts">
  import { untrack } from 'svelte'
  import type { StepAction } from '../gateway.ts'
  import Field from '../page/Field.svelte'

  interface Props {
    action: StepAction
    busy: boolean
    submit: (values: Record<string, string>) => void
    cancel?: () => void
  }

  const { action, busy, submit, cancel }: Props = $props()
  // Taken once: the step is read again all the time, and that must not undo what is being typed.
  const fields = untrack(() => action.fields ?? [])
  const values = $state(Object.fromEntries(fields.map(({ name, value }) => [name, value ?? ''])))

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    submit({ ...values })
  }
</script>

<form class="stack" {onsubmit}>
  {#each fields as field, position (field.name)}
    <Field label={field.label} hint={field.optional ? 'optional' : ''}>
      <input
        type={field.secret ? 'password' : 'text'}
        placeholder={field.placeholder}
        required={!field.optional}
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        bind:value={values[field.name]}
        {@attach (input) => untrack(() => (cancel && !position ? input.focus() : undefined))}
      />
    </Field>
  {/each}
  <div>
    <button class="button primary">{busy ? 'Checking…' : (action.submit ?? action.label)}</button>
    {#if cancel}<button type="button" class="button quiet" onclick={cancel}>Cancel</button>{/if}
  </div>
</form>

<style>
  form {
    --gap: 0.625rem;
  }
</style>
