<!-- @component A path that opens in the Files panel, if it is shown in a chat. -->
<script lang="ts">
  import { page } from '$app/state'
  import { realName, revealName } from '../gateway.ts'
  import Revealed from '../ui/Revealed.svelte'
  import { fileLink } from './link.ts'

  const { path, label, plain }: { path: string; label?: string; plain?: boolean } = $props()
  const text = $derived(revealName(label ?? path))
</script>

{#if page.params.id && !plain}
  <a href={fileLink(realName(path))} data-sveltekit-reset="false"><Revealed {text} /></a>
{:else if !label}
  <Revealed {text} />
{/if}

<style>
  a {
    color: inherit;
    text-decoration-color: var(--muted);
  }
</style>
