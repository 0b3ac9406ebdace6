<!-- @component The context in use, the credits spent, and how long the turn has run. -->
<script lang="ts">
  import { bySecond as now } from '../clock.ts'
  import { credits, dotted, duration } from '../format.ts'
  import type { Transcript } from '../gateway.ts'
  import { getOverview } from '../shell/overview.svelte.ts'
  import { getFeed } from './context.ts'

  const NEARLY_FULL = 80
  const [feed, overview] = [getFeed(), getOverview()]
  const { context, credits: spent = 0, turn }: Partial<Transcript> = $derived(feed.transcript ?? {})
  const facts = $derived(
    dotted(
      context !== undefined && `${Math.round(context)}% context`,
      spent > 0 && credits(spent),
      turn && duration(now() - turn.startedAt),
      feed.chat?.archived && 'Archived',
    ),
  )
</script>

<p class="note" title={facts}>
  {#if overview.status?.confinement === 'none'}<strong>Not confined</strong>{/if}
  {#if context !== undefined}
    <svg viewBox="0 0 12 12" class={{ full: context >= NEARLY_FULL }} aria-hidden="true">
      <circle cx="6" cy="6" r="4.75" />
      <circle cx="6" cy="6" r="4.75" pathLength="100" stroke-dasharray="{context} 100" />
    </svg>
  {/if}
  <span class="one-line">{facts}</span>
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 0.375rem;
    font-size: 0.75rem;
    font-variant-numeric: tabular-nums;
  }

  strong {
    flex: none;
    color: var(--attention);
    font-weight: 550;
  }

  svg {
    width: 12px;
    color: var(--accent);
    fill: none;
    stroke: var(--line);
    stroke-width: 2.5;
    rotate: -90deg;
  }

  .full {
    color: var(--danger);
  }

  circle + circle {
    stroke: currentColor;
  }
</style>
