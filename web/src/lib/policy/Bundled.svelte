<script lang="ts">
  import type { RuleBook } from '../gateway.ts'
  import Panel from '../page/Panel.svelte'
  import Fold from '../ui/Fold.svelte'

  const { bundled }: { bundled: RuleBook['bundled'] } = $props()
</script>

<Panel title="Bundled rules" about="They come with Postern, and hold beside yours.">
  <div>
    {#each bundled as { name, text } (name)}
      <Fold>
        {#snippet summary()}<span class="mono">{name}</span>{/snippet}
        <pre>{text}</pre>
      </Fold>
    {/each}
  </div>
</Panel>
