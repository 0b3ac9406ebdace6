<script lang="ts">
  import { capitalised } from '../format.ts'
  import type { Effect } from '../gateway.ts'

  const { effect }: { effect: Effect } = $props()
</script>

<strong class={effect}>{capitalised(effect)}</strong>

<style>
  strong {
    flex: none;
    min-width: 3.25rem;
    padding: 0.05rem 0.5rem;
    border-radius: 1rem;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 0.75rem;
    font-weight: 600;
    text-align: center;
  }

  .ask {
    background: var(--attention-soft);
    color: var(--attention);
  }

  .deny {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
