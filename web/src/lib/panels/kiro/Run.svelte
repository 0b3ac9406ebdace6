<script lang="ts">
  import { Action } from '../../action.svelte.ts'
  import { moment } from '../../format.ts'
  import Failure from '../../ui/Failure.svelte'
  import Fold from '../../ui/Fold.svelte'
  import type { KiroApi, Run } from './api.ts'
  import Row from './Row.svelte'
  import RunSteps from './RunSteps.svelte'

  const STATES: Record<string, [word: string, ...controls: string[]]> = {
    running: ['Running', 'Pause', 'Cancel'],
    paused: ['Paused', 'Resume', 'Cancel'],
    interrupted: ['Interrupted', 'Resume', 'Cancel'],
    failed: ['Failed', 'Retry'],
    aborted: ['Cancelled', 'Retry'],
    completed: ['Finished'],
  }
  const { api, run }: { api: KiroApi; run: Run } = $props()
  const acting = new Action()
  const status = $derived(run.status)
  const [word, ...controls] = $derived(STATES[status] ?? [status])
  let isPausing = $state(false)

  function control(label: string): Promise<void> {
    return acting.run(async () => {
      await api.control(label.toLowerCase(), run.id)
      isPausing = label === 'Pause'
    })
  }

  $effect(() => {
    if (status !== 'running') isPausing = false
  })
</script>

<Row
  name={run.name}
  note="{isPausing ? 'Pausing after this step' : word} · {moment(run.startedAt)}"
>
  {#snippet buttons()}
    {#each controls as label (label)}
      <button class="button" disabled={acting.busy} onclick={() => control(label)}>{label}</button>
    {/each}
  {/snippet}
  <Failure of={acting} />
  <Fold>
    {#snippet summary()}Steps{/snippet}
    <RunSteps {api} {run} />
  </Fold>
</Row>
