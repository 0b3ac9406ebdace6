<!-- @component An address to open here or on a phone, and a code to compare there. -->
<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import { encode } from 'uqr'
  import type { ShownStep } from '../gateway.ts'

  const { link, code }: Pick<ShownStep, 'link' | 'code'> = $props()
  // It may come from a program's output.
  const url = $derived(link && /^https?:\/\//.test(link.url) ? link.url : undefined)
  const squares = $derived(url && url.length < 1000 ? encode(url, { border: 3 }) : undefined)
  const path = $derived(
    squares?.data
      .flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')))
      .join(''),
  )
</script>

<div class="link">
  <div class="words">
    {#if code}<p class="code">{code}</p>{/if}
    {#if url}
      <a class="button primary" href={url} target="_blank" rel="noreferrer">
        {link?.label}<ExternalLink size={16} />
      </a>
      <p class="note">{new URL(url).host}</p>
    {/if}
  </div>
  {#if squares}
    <!-- Dark on light in either theme, or a camera may not read it. -->
    <svg viewBox="0 0 {squares.size} {squares.size}" role="img" aria-label="QR code of the link">
      <rect width="100%" height="100%" fill="white" />
      <path d={path} fill="black" shape-rendering="crispEdges" />
    </svg>
  {/if}
</div>

<style>
  .link {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-evenly;
    gap: 1rem;
    padding: 1rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }

  .words {
    display: grid;
    justify-items: center;
    gap: 0.5rem;
  }

  .code {
    font: 600 1.5rem var(--mono);
    letter-spacing: 0.08em;
    user-select: all;
  }

  svg {
    width: 10.5rem;
    border-radius: 8px;
  }
</style>
