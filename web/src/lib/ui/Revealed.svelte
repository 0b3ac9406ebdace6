<!-- @component A text in which the characters that the gateway has spelt out catch the eye. -->
<script lang="ts">
  const SPELT = /(⟨U\+[\dA-F]{4,6}⟩)/
  const { text }: { text: string } = $props()
</script>

{#each text.split(SPELT) as piece, position (position)}
  {#if position % 2}
    <mark title="A character that hides or reorders text">{piece}</mark>
  {:else}
    {piece}
  {/if}
{/each}

<style>
  mark {
    border-radius: 4px;
    background: var(--attention-soft);
    box-shadow: 0 0 0 1px var(--attention-line);
    color: var(--attention);
  }
</style>
