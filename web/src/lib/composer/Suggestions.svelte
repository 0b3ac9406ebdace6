<!-- @component The menu above the composer. The keyboard stays in the text. -->
<script lang="ts">
  import type { Suggestion, Suggestions } from './suggestions.svelte.ts'

  interface Props {
    id: string
    suggestions: Suggestions
    take: (suggestion: Suggestion) => void
  }

  const { id, suggestions, take }: Props = $props()
</script>

<div
  {id}
  class="floating"
  role="listbox"
  aria-label="Suggestions"
  tabindex="-1"
  onmousedown={(event) => event.preventDefault()}
>
  {#each suggestions.all as suggestion, position (suggestion.word)}
    {const chosen = $derived(position === suggestions.chosen)}
    <button
      id="{id}-{position}"
      class="option"
      type="button"
      role="option"
      tabindex="-1"
      aria-selected={chosen}
      onclick={() => take(suggestion)}
      {@attach (option) => void (chosen && option.scrollIntoView({ block: 'nearest' }))}
    >
      <span class="mono word">{suggestion.word} <span class="note">{suggestion.usage}</span></span>
      {#if suggestion.about}<span class="note one-line">{suggestion.about}</span>{/if}
    </button>
  {/each}
</div>

<style>
  div {
    position: absolute;
    inset: auto 0 calc(100% + 0.375rem);
    max-height: min(20rem, 40dvh);
  }

  button {
    flex-wrap: wrap;
    gap: 0 0.75rem;
  }
</style>
