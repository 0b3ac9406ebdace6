<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import { Action } from '../action.svelte.ts'
  import { capitalised } from '../format.ts'
  import type { Trust } from '../gateway.ts'
  import { TRUST } from '../trust.ts'
  import Failure from '../ui/Failure.svelte'
  import Popover from '../ui/Popover.svelte'
  import { getSender } from './context.ts'

  const { trust }: { trust: Trust } = $props()
  const id = $props.id()
  const send = getSender()
  const picking = new Action()
  let open = $state(false)

  async function pick(level: string): Promise<void> {
    if (level !== trust) await send(`/trust ${level}`)
    open = false
  }
</script>

<button class="button opener {trust}" popovertarget={id} aria-label="Trust: {capitalised(trust)}">
  <span class="prefix">Trust:</span>{capitalised(trust)}<ChevronDown size={14} />
</button>
<Popover {id} label="Trust" bind:open>
  <p class="note">What may the agent do in this chat without asking?</p>
  {#each Object.entries(TRUST) as [level, meaning] (level)}
    <button
      class="option level"
      aria-pressed={level === trust}
      onclick={() => picking.run(() => pick(level))}
    >
      <strong>{capitalised(level)}</strong>
      <span class="note">{meaning}</span>
      {#if level === trust}<Check size={18} />{/if}
    </button>
  {/each}
  <Failure of={picking} />
</Popover>

<style>
  .opener {
    flex: none;
    gap: 0.25rem;
    min-height: calc(var(--target) - 0.375rem);
    margin-left: 0.5rem;
    padding: 0 0.5rem 0 0.75rem;
    border-radius: 2rem;
    font-size: var(--small);
  }

  .prefix {
    color: var(--muted);
    font-weight: 400;
  }

  /* A phone needs the room for the title. */
  @media (width < 56rem) {
    .prefix {
      display: none;
    }
  }

  .auto {
    border-color: var(--attention-line);
    background: var(--attention-soft);
    color: var(--attention);
  }

  p {
    padding: 0.375rem 0.625rem;
  }

  .level {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 18px;
    gap: 0 0.5rem;
    padding-block: 0.5rem;
  }

  .level :global(svg) {
    grid-area: 1 / 2 / 3;
    color: var(--accent);
  }

  .level > :is(strong, span) {
    grid-column: 1;
  }

  strong {
    color: var(--ink);
    font-weight: 550;
  }
</style>
