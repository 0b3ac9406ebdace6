<!-- @component Postern's answer to a command. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { getSender } from '../chat/sender.ts'
  import type { ItemOf } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'

  const { reply }: { reply: ItemOf<'reply'> } = $props()
  const send = getSender()
  const picking = new Action()
</script>

<div class="reply stack">
  <p class="verbatim">{reply.text}</p>
  {#if reply.goTo}<a href="/chats/{reply.goTo}">Open that chat</a>{/if}
  {#if reply.picks?.length}
    <fieldset disabled={picking.busy}>
      {#each reply.picks as { label, command }, position (position)}
        <button class="button" onclick={() => picking.run(() => send(command))}>{label}</button>
      {/each}
    </fieldset>
  {/if}
  <Failure of={picking} />
</div>

<style>
  .reply {
    justify-self: start;
    padding: 0.6rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: 1rem 1rem 1rem 0.3rem;
    font-size: 0.9375rem;
  }

  fieldset {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
  }
</style>
