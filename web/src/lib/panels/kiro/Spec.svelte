<script lang="ts">
  import Fold from '../../ui/Fold.svelte'
  import Link from '../../workbench/Link.svelte'
  import type { Spec } from './api.ts'
  import Row from './Row.svelte'
  import Steps from './Steps.svelte'

  const { spec }: { spec: Spec } = $props()
  const done = $derived(spec.tasks.filter(({ status }) => status === 'completed').length)
  const steps = $derived(
    spec.tasks.map((task) => ({ ...task, name: task.text + (task.optional ? ' (optional)' : '') })),
  )
</script>

<Row name={spec.name} problem={spec.problem}>
  <p class="cluster note mono">
    {#each spec.files as path (path)}
      <Link {path} label={path.slice(spec.path.length + 1)} plain={path.startsWith('~')} />
    {/each}
  </p>
  {#if steps.length}
    <Fold>
      {#snippet summary()}Tasks: {done} of {steps.length} done{/snippet}
      <Steps {steps} />
    </Fold>
  {/if}
</Row>
