<!-- @component A step's buttons. One that needs values opens a form. -->
<script lang="ts" module>
  export type Act = (action: string, values: Record<string, string>) => Promise<void>
</script>

<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import type { StepAction } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Form from './Form.svelte'

  const { actions, act, small }: { actions: StepAction[]; act: Act; small?: boolean } = $props()
  const taking = new Action()
  let chosen = $state<string>()
  const open = $derived(
    actions.find(({ id }) => id === chosen) ??
      actions.find(({ primary, fields }) => primary && fields),
  )
  const others = $derived(actions.filter((action) => action !== open))

  function press(action: StepAction): void {
    taking.error = ''
    if (action.fields?.length) chosen = action.id
    else take(action, {})
  }

  function take(action: StepAction, values: Record<string, string>): void {
    if (action.confirm && !confirm(action.confirm)) return
    void taking.run(async () => {
      await act(action.id, values)
      chosen = undefined
    })
  }
</script>

<fieldset class="stack" disabled={taking.busy}>
  {#if open}
    {#key open.id}
      <Form
        action={open}
        busy={taking.busy}
        submit={(values) => take(open, values)}
        cancel={open.id === chosen ? () => ((chosen = undefined), (taking.error = '')) : undefined}
      />
    {/key}
  {/if}
  <Failure of={taking} />
  {#if others.length && !(chosen && open)}
    <div class={{ small }}>
      {#each others as action (action.id)}
        <button class={['button', { primary: action.primary }]} onclick={() => press(action)}>
          {action.label}
        </button>
      {/each}
    </div>
  {/if}
</fieldset>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
  }

  .small button {
    padding-inline: 0.75rem;
    font-size: 0.875rem;
    font-weight: 400;
  }
</style>
