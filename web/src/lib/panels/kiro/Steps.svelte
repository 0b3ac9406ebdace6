<!-- @component The tasks of a spec, or the steps of a run. -->
<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleDot from '@lucide/svelte/icons/circle-dot'
  import CircleX from '@lucide/svelte/icons/circle-x'
  import type { Step } from './api.ts'

  const ICONS: Record<string, typeof Circle> = {
    completed: CircleCheck,
    in_progress: CircleDot,
    running: CircleDot,
    failed: CircleX,
    aborted: CircleX,
  }
  const { steps }: { steps: (Step & { nested?: boolean })[] } = $props()
</script>

<ul>
  {#each steps as { name, status, note, nested }, position (position)}
    {const Icon = $derived(ICONS[status] ?? Circle)}
    <li class={{ nested }}>
      <Icon size={16} role="img" aria-label={status.replace('_', ' ')} />
      <div>
        <p class="verbatim">{name}</p>
        {#if note}<p class="note verbatim">{note}</p>{/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0;
    font-size: 0.875rem;
    line-height: 1.25rem;
  }

  li {
    display: grid;
    grid-template-columns: 1.5rem minmax(0, 1fr);
    padding-block: 0.2rem;
  }

  li :global(svg) {
    margin-top: 2px;
  }

  .nested {
    margin-left: 1.5rem;
  }
</style>
