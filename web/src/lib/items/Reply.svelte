<!-- @component Postern's answer to a command. -->
<script lang="ts">
  import type { ItemOf } from '../gateway.ts'
  import Picks from './Picks.svelte'

  const { reply }: { reply: ItemOf<'reply'> } = $props()
</script>

<div class="reply stack">
  <p class="verbatim">{reply.text}</p>
  {#if reply.goTo}<a href="/chats/{reply.goTo}">Open that chat</a>{/if}
  <Picks picks={reply.picks ?? []} />
</div>

<style>
  .reply {
    justify-self: start;
    padding: 0.6rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: 1rem 1rem 1rem 0.3rem;
    font-size: 0.9375rem;
  }
</style>
