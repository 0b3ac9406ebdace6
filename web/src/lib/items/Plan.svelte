<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleDot from '@lucide/svelte/icons/circle-dot'
  import type { PlanStep } from '../gateway.ts'

  const MARKS = {
    pending: { Icon: Circle, label: 'To do' },
    in_progress: { Icon: CircleDot, label: 'In progress' },
    completed: { Icon: CircleCheck, label: 'Done' },
  }

  const { steps }: { steps: PlanStep[] } = $props()
  const done = $derived(steps.filter(({ status }) => status === 'completed').length)
</script>

<div role="group" aria-label="Plan">
  <p class="note">Plan · {done} of {steps.length} done</p>
  <ol>
    {#each steps as { text, status }, position (position)}
      {const { Icon, label } = $derived(MARKS[status])}
      <li class={status}><Icon size={16} /><span class="unseen">{label}:</span>{text}</li>
    {/each}
  </ol>
</div>

<style>
  div {
    padding: 0.65rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  ol {
    padding: 0;
  }

  li {
    display: flex;
    gap: 0.55rem;
    margin-top: 0.3rem;
    font-size: 0.9375rem;
    line-height: 1.375rem;
  }

  li :global(svg) {
    margin-top: 3px;
    color: var(--accent);
  }

  .completed,
  .pending :global(svg) {
    color: var(--muted);
  }

  .in_progress {
    font-weight: 550;
  }
</style>
