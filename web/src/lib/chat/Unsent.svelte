<!-- @component A chat's messages that the gateway does not have yet. -->
<script lang="ts">
  import type { Draft } from '../composer/draft.svelte.ts'
  import { shownPrompt } from '../gateway.ts'
  import Bubble from '../items/Bubble.svelte'
  import Copy from '../ui/Copy.svelte'
  import Notice from '../ui/Notice.svelte'
  import { getUnsent, type Outgoing } from './unsent.svelte.ts'

  /** There is no draft where the chat has gone. */
  const { chat, draft }: { chat: string; draft?: Draft } = $props()
  const unsent = getUnsent()

  function takeBack(message: Outgoing): void {
    draft?.restore(message)
    unsent.remove(message.key)
  }
</script>

{#each unsent.messages.filter((message) => message.chat === chat) as message (message.key)}
  {const { text, files, refusal } = $derived(message)}
  {const isStuck = $derived(Boolean(refusal ?? unsent.problem))}
  <Bubble
    text={shownPrompt(text, files)}
    pending={isStuck}
    caption={!refusal && unsent.problem
      ? `${unsent.problem} This is kept, and is sent by itself.`
      : ''}
  >
    {#if refusal}<Notice level="error" role="alert" text="Not sent. {refusal}" />{/if}
    {#snippet actions()}
      {#if refusal && draft}
        <button class="button quiet slight" onclick={() => unsent.retry(message)}>Try again</button>
      {/if}
      {#if isStuck && draft}
        <button class="button quiet slight" onclick={() => takeBack(message)}>Edit</button>
      {:else if isStuck}
        <Copy text={() => text} />
      {/if}
      {#if isStuck}
        <button class="button quiet slight" onclick={() => unsent.remove(message.key)}>
          Discard
        </button>
      {/if}
    {/snippet}
  </Bubble>
{/each}
