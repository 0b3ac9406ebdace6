<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle'
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleEllipsis from '@lucide/svelte/icons/circle-ellipsis'
  import type { ShownStep } from '../gateway.ts'
  import Actions, { type Act } from './Actions.svelte'
  import Link from './Link.svelte'

  const STATES = {
    todo: { Icon: Circle, label: 'To do' },
    working: { Icon: CircleEllipsis, label: 'Under way' },
    done: { Icon: CircleCheck, label: 'Done' },
    problem: { Icon: CircleAlert, label: 'Needs you' },
  }

  const { step, act }: { step: ShownStep; act: Act } = $props()
  const { Icon, label } = $derived(STATES[step.state])
</script>

<section class={['stack', step.state]} aria-label={step.title}>
  <header>
    <Icon size={20} aria-hidden="true" />
    <h2>{step.title}</h2>
    {#if step.group !== 'upkeep'}
      <span class="note">{step.optional && step.state === 'todo' ? 'Optional' : label}</span>
    {/if}
  </header>
  <p class="verbatim" role="status">{step.summary}</p>
  {#if step.progress !== undefined}<progress aria-label={step.title} value={step.progress}
    ></progress>{/if}
  {#each step.details ?? [] as line, position (position)}
    <p class="detail">{line}</p>
  {/each}
  {#if step.command}<pre class="command">{step.command}</pre>{/if}
  {#if step.link || step.code}<Link link={step.link} code={step.code} />{/if}
  {#if step.output}<pre>{step.output}</pre>{/if}
  {#if step.rows?.length}
    <ul>
      {#each step.rows as row (row.chat ?? row.title)}
        <li class="stack">
          <div class={['row', { stacked: row.actions?.length }]}>
            {#if row.chat}
              <a class="one-line" href="/chats/{row.chat}">{row.title}</a>
            {:else}
              <strong>{row.title}</strong>
            {/if}
            <span class="note">{row.text}</span>
          </div>
          {#if row.actions?.length}<Actions actions={row.actions} {act} small />{/if}
        </li>
      {/each}
    </ul>
  {/if}
  {#if step.actions?.length}<Actions actions={step.actions} {act} />{/if}
</section>

<style>
  section {
    --gap: 0.625rem;
    padding: 1rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
  }

  header {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    color: var(--muted);
  }

  .done header {
    color: var(--accent);
  }

  .working header {
    color: var(--attention);
  }

  .problem header {
    color: var(--danger);
  }

  h2 {
    flex: 1;
    color: var(--ink);
    font-size: 1.0625rem;
    font-weight: 600;
  }

  strong {
    font-weight: 550;
  }

  .detail {
    color: var(--muted);
    font-size: 0.9375rem;
  }

  .command {
    user-select: all;
  }

  progress {
    width: 100%;
    height: 0.375rem;
    overflow: hidden;
    border: 0;
    border-radius: 1rem;
    background: var(--hover);
    appearance: none;
  }

  progress::-webkit-progress-bar {
    background: none;
  }

  progress::-webkit-progress-value {
    background: var(--accent);
  }

  progress::-moz-progress-bar {
    background: var(--accent);
  }

  ul {
    padding: 0;
  }

  li {
    --gap: 0.375rem;
    padding: 0.625rem 0;
    border-top: 1px solid var(--line);
  }

  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 1rem;
  }

  .stacked {
    display: grid;
  }

  .row a {
    flex: 1;
  }
</style>
