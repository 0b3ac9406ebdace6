<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain'
  import Markdown from '../markdown/Markdown.svelte'
  import Fold from '../ui/Fold.svelte'

  const { text }: { text: string } = $props()
</script>

<Fold>
  {#snippet summary()}<Brain size={16} />Thinking{/snippet}
  <div><Markdown {text} /></div>
</Fold>

<style>
  div {
    color: var(--muted);
    font-size: 0.9375rem;
  }
</style>
