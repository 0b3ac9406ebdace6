<!-- @component The start of a list that may be very long, and a button for the rest. -->
<script lang="ts" generics="Entry">
  import type { Snippet } from 'svelte'
  import { counted } from '../format.ts'

  interface Props {
    entries: Entry[]
    few: number
    noun: string
    children: Snippet<[Entry[]]>
  }

  const { entries, few, noun, children }: Props = $props()
  let all = $state(false)
</script>

{@render children(all ? entries : entries.slice(0, few))}
{#if entries.length > few}
  <button class="button quiet" aria-expanded={all} onclick={() => (all = !all)}>
    {all ? 'Show fewer' : `Show ${counted(entries.length - few, `more ${noun}`)}`}
  </button>
{/if}

<style>
  .button.quiet {
    justify-self: start;
    min-height: calc(var(--target) - 0.5rem);
    margin-left: -0.5rem;
    padding-inline: 0.5rem;
    color: var(--accent);
    font-size: 0.875rem;
  }
</style>
