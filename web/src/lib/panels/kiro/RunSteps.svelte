<script lang="ts">
  import { Loaded } from '../../loaded.svelte.ts'
  import Await from '../../page/Await.svelte'
  import type { KiroApi, Run, Step } from './api.ts'
  import Steps from './Steps.svelte'

  const { api, run }: { api: KiroApi; run: Run } = $props()
  const loaded = new Loaded<Step[]>()
  const read = (): Promise<void> => loaded.load(() => api.steps(run.id))

  // Each reading of the list brings a new `run`, so the steps keep up with it.
  $effect(() => void read())
</script>

<Await {loaded} retry={read}>
  {#snippet children(steps)}<Steps {steps} />{/snippet}
</Await>
