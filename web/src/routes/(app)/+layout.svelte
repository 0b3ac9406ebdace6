<script lang="ts">
  import type { Snippet } from 'svelte'
  import { session } from '../../lib/session.svelte.ts'
  import Shell from '../../lib/shell/Shell.svelte'
  import SignedOut from '../../lib/shell/SignedOut.svelte'

  const { children }: { children: Snippet } = $props()
</script>

<!-- The sign-in link may have been opened in another tab meanwhile. -->
<svelte:document onvisibilitychange={() => (session.signedOut &&= document.hidden)} />

{#if session.signedOut}
  <SignedOut />
{:else}
  <Shell {children} />
{/if}
