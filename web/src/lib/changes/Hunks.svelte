<!-- @component A file's diff. Its lines are drawn as they come near the screen. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Revealed from '../ui/Revealed.svelte'
  import { linesOf, sideBySide, type Line, type Patch } from './hunks.ts'
  import WhenNear from './WhenNear.svelte'

  interface Props {
    of: Patch
    split?: boolean
    comment?: (line: Line) => void
    below?: Snippet<[Line]>
  }

  const ROWS = 100
  const { of, split, comment, below }: Props = $props()
  const lines = $derived(linesOf(of.patch))
  const rows = $derived(split ? sideBySide(lines) : lines.map((line) => [line]))
  const parts = $derived(
    Array.from({ length: Math.ceil(rows.length / ROWS) }, (_, part) =>
      rows.slice(part * ROWS, (part + 1) * ROWS),
    ),
  )

  function tap(line: Line): void {
    if (getSelection()?.type !== 'Range') comment?.(line)
  }
</script>

{#snippet cell(line: Line | undefined, number: number | undefined)}
  {#if !line}
    <div class="absent"></div>
  {:else if line.sign === '@'}
    <div class="heading">{line.text}</div>
  {:else}
    <!-- The keyboard's way is the number, whose click arrives here too. -->
    <div class="line" data-sign={line.sign} role="presentation" onclick={() => tap(line)}>
      {#if comment}
        <button class="number" aria-label="Comment on {line.after ? '' : 'removed '}line {number}">
          {number}
        </button>
      {:else}
        <span class="number">{number}</span>
      {/if}
      <span class="sign">{line.sign}</span>
      <span class="verbatim"><Revealed text={line.text} /></span>
    </div>
  {/if}
{/snippet}

{#snippet drawn(part: (Line | undefined)[][])}
  <div class="part">
    {#each part as [left, ...right], position (position)}
      {#if right.length}
        <div class="pair">
          {@render cell(left, left?.before)}
          {@render cell(right[0], right[0]?.after)}
        </div>
      {:else}
        {@render cell(left, left?.after ?? left?.before)}
      {/if}
      {#if left}{@render below?.(left)}{/if}
      {#if right[0] && right[0] !== left}{@render below?.(right[0])}{/if}
    {/each}
  </div>
{/snippet}

<div class={['mono', { tappable: comment }]}>
  {#each parts as part, position (position)}
    {#if position}
      <WhenNear lines={part.length}>{@render drawn(part)}</WhenNear>
    {:else}
      {@render drawn(part)}
    {/if}
  {/each}
</div>
{#if of.binary}
  <p class="note">This file is binary, or over 16 MB, so its lines are not shown.</p>
{:else if of.cut}
  <p class="note">The rest of this file’s change is too long to show.</p>
{:else if !lines.length}
  <p class="note">No lines change.</p>
{/if}

<style>
  .mono {
    line-height: 1.5rem;
    tab-size: 4;
  }

  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }

  .pair > :first-child {
    border-right: 1px solid var(--line);
  }

  .line {
    display: grid;
    grid-template-columns: minmax(5ch, max-content) 2ch minmax(0, 1fr);
    align-items: start;
  }

  .tappable .line {
    cursor: pointer;
  }

  [data-sign='+'] {
    background: var(--added);
  }

  [data-sign='-'] {
    background: var(--danger-soft);
  }

  .number {
    padding: 0 0.5ch;
    border: 0;
    background: none;
    color: var(--muted);
    text-align: right;
    cursor: inherit;
    outline-offset: -2px;
  }

  .number,
  .sign {
    user-select: none;
  }

  .sign {
    text-align: center;
  }

  @media (hover: hover) {
    .tappable .line:hover .number {
      background: var(--accent);
      color: var(--on-accent);
    }
  }

  .absent,
  .heading {
    background: var(--sunken);
  }

  .heading {
    padding-inline: 0.75rem;
    color: var(--muted);
  }

  .note {
    padding: 0.5rem 0.75rem;
  }
</style>
