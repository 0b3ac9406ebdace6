<!-- @component Credits by day. A pointer picks a day, and so does an unseen slider, for keys and screen readers. -->
<script lang="ts">
  import { counted, credits, dotted } from '../format.ts'
  import type { Usage } from '../gateway.ts'
  import { dayName, ticksUpTo } from './axis.ts'

  const [HEIGHT, TOP, FLOOR, LEFT] = [200, 10, 176, 36]
  const LABEL_PX = 64
  /** A limit that is further than this above the dearest day would flatten the bars. */
  const LIMIT_TIMES = 5

  const { days, limit }: { days: Usage['days']; limit: number } = $props()
  let width = $state(320)
  let chosen = $derived(days.length - 1)

  const peak = $derived(Math.max(...days.map((day) => day.credits)))
  const limitFits = $derived(limit > 0 && (!peak || limit <= peak * LIMIT_TIMES))
  const ticks = $derived(ticksUpTo(Math.max(peak, limitFits ? limit : 0)))
  const slot = $derived((width - LEFT) / days.length)
  const bar = $derived(Math.min(slot * 0.72, 40))
  const labelEvery = $derived(Math.ceil(LABEL_PX / slot))
  const reading = $derived.by(() => {
    const day = days[chosen]
    return (
      day && dotted(dayName(day.day, 'short'), credits(day.credits), counted(day.turns, 'turn'))
    )
  })

  const x = (position: number): number => LEFT + (position + 0.5) * slot
  const y = (amount: number): number => FLOOR - (amount / (ticks.at(-1) ?? 1)) * (FLOOR - TOP)

  function point({ clientX, currentTarget }: PointerEvent & { currentTarget: Element }): void {
    const position = Math.floor(
      (clientX - currentTarget.getBoundingClientRect().left - LEFT) / slot,
    )
    chosen = Math.max(0, Math.min(days.length - 1, position))
  }
</script>

<figure bind:clientWidth={width}>
  <input
    class="unseen"
    type="range"
    aria-label="Day"
    aria-valuetext={reading}
    max={days.length - 1}
    bind:value={chosen}
  />
  <svg width="100%" height={HEIGHT} aria-hidden="true" onpointerdown={point} onpointermove={point}>
    <rect class="band" x={x(chosen) - slot / 2} y={TOP} width={slot} height={FLOOR - TOP} />
    {#each ticks as tick (tick)}
      <line x1={LEFT} x2={width} y1={y(tick)} y2={y(tick)} />
      <text x={LEFT - 6} y={y(tick) + 4} text-anchor="end">{tick.toLocaleString()}</text>
    {/each}
    {#each days as day, position (day.day)}
      {const height = $derived(day.credits && Math.max(1.5, FLOOR - y(day.credits)))}
      <rect
        class={['bar', { chosen: position === chosen }]}
        x={x(position) - bar / 2}
        y={FLOOR - height}
        width={bar}
        {height}
        rx={Math.min(2, bar / 4)}
      />
      {#if (days.length - 1 - position) % labelEvery === 0}
        <text x={Math.min(x(position), width - 18)} y={HEIGHT - 6} text-anchor="middle">
          {position === days.length - 1 ? 'Today' : dayName(day.day)}
        </text>
      {/if}
    {/each}
    {#if limitFits}<line class="limit" x1={LEFT} x2={width} y1={y(limit)} y2={y(limit)} />{/if}
  </svg>
  <figcaption class="cluster">
    <span>{reading}</span>
    {#if limit}
      <span class={['note', { key: limitFits }]}>
        Today’s limit: {limit.toLocaleString()}{limitFits ? '' : ', far above'}
      </span>
    {/if}
  </figcaption>
</figure>

<style>
  svg {
    display: block;
    overflow: visible;
    border-radius: 4px;
    touch-action: pan-y pinch-zoom;
    user-select: none;
  }

  input:focus-visible + svg {
    outline: 2px solid var(--accent);
    outline-offset: 4px;
  }

  line {
    stroke: var(--line);
  }

  text {
    fill: var(--muted);
    font-size: 0.6875rem;
  }

  .band {
    fill: var(--accent-soft);
  }

  .bar {
    fill: color-mix(in srgb, var(--accent) 68%, var(--raised));
  }

  .chosen {
    fill: var(--accent);
  }

  .limit {
    stroke: var(--attention);
    stroke-dasharray: 5 4;
    stroke-width: 1.5;
  }

  figcaption {
    justify-content: space-between;
    gap: 0 1rem;
    margin-top: 0.5rem;
    font-size: 0.875rem;
    font-variant-numeric: tabular-nums;
  }

  .key::before {
    content: '';
    display: inline-block;
    width: 1.25rem;
    margin-right: 0.25rem;
    border-top: 2px dashed var(--attention);
    vertical-align: middle;
  }
</style>
