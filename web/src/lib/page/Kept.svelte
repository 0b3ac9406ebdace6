<!-- @component A tab's content. Once shown it is only hidden, so that its forms lose nothing. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  const { shown, children }: { shown: boolean; children: Snippet } = $props()
  let wasShown = $state(false)

  $effect.pre(() => {
    if (shown) wasShown = true
  })
</script>

{#if wasShown}<div hidden={!shown}>{@render children()}</div>{/if}

<style>
  div:not([hidden]) {
    display: contents;
  }
</style>
