<!-- @component A block of code, with its label and a Copy button. Children stand in for the code. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import Copy from '../../ui/Copy.svelte'
  import { grammarOf } from './languages.ts'
  import Part from './Part.svelte'

  interface Props {
    label: string
    text: string
    language?: string
    problem?: string
    actions?: Snippet
    children?: Snippet
    /** Leaves the code out, for when the children show it another way. */
    replaced?: boolean
  }

  /** Forty lines, so that only the end of a growing block is drawn and coloured again. */
  const PART = /(?:[^\n]{1,2000}\n?|\n){1,40}/g
  const LONGEST = 2_000_000
  const MOST_PARTS = 500

  const { label, text, language = '', problem, actions, children, replaced }: Props = $props()
  const parts = $derived(text.slice(0, LONGEST).match(PART)?.slice(0, MOST_PARTS) ?? [])
  const isCut = $derived(parts.reduce((sum, { length }) => sum + length, 0) < text.length)
  const grammar = $derived(grammarOf(language))
  let uncoloured = $state('')
</script>

<div class="listing">
  <div class="bar">
    <span>{label}</span>
    {@render actions?.()}
    <Copy text={() => text} />
  </div>
  {@render children?.()}
  {#if !replaced}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <!-- eslint-disable svelte/require-each-key -- A part is known by its position. -->
    <pre role="group" aria-label={label} tabindex="0">{#each parts as part, position}<Part
          text={part}
          before={() => parts.slice(0, position)}
          grammar={uncoloured ? undefined : grammar}
          lazy={parts.length > 1}
          onproblem={(why) => (uncoloured = `This is not coloured: ${why}`)}
        />{/each}</pre>
  {/if}
  {#if problem || uncoloured}<p class="problem">{problem || uncoloured}</p>{/if}
  {#if isCut}<p class="problem">Only the start is shown. Copy takes all of it.</p>{/if}
</div>
