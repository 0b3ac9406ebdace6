<!-- @component A row of buttons, or a list of them where each needs its description. -->
<script lang="ts" generics="Choice extends { label: string; description?: string }">
  import type { Snippet } from 'svelte'
  import { isRepeat } from './press.ts'

  interface Props {
    choices: Choice[]
    choose: (choice: Choice) => void
    primary?: Choice
    listed?: boolean
    /** Whatever ends the row. */
    children?: Snippet
  }

  const { choices, choose, primary, listed, children }: Props = $props()
</script>

<div class={['cluster', { listed }]}>
  {#each choices as choice, position (position)}
    <button
      class={['button', { primary: choice === primary }]}
      onclick={(event) => isRepeat(event) || choose(choice)}
    >
      {choice.label}
      {#if choice.description}<small class="verbatim">{choice.description}</small>{/if}
    </button>
  {/each}
  {@render children?.()}
</div>

<style>
  button {
    flex-direction: column;
    gap: 0;
    min-width: 3.5rem;
    padding-inline: 0.75rem;
  }

  .primary,
  .primary + button {
    min-width: 5.5rem;
  }

  .listed button {
    align-items: start;
    width: 100%;
    padding: 0.45rem 0.75rem;
    text-align: left;
  }

  small {
    font-size: var(--small);
    font-weight: 400;
    opacity: 0.8;
  }
</style>
