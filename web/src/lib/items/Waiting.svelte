<!-- @component A prompt in the queue. Until the agent is handed it, it can still be changed. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { api } from '../api.ts'
  import { getFeed } from '../chat/context.ts'
  import { dotted, nameOf } from '../format.ts'
  import { wordsOf, type ItemOf } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Bubble from './Bubble.svelte'
  import Rewrite from './Rewrite.svelte'

  /** `rescue` gets the new words if the message leaves the queue while they are being typed. */
  const { prompt, rescue }: { prompt: ItemOf<'prompt'>; rescue: (text: string) => void } = $props()
  const { id } = getFeed()
  const removing = new Action()
  const isQueued = $derived(prompt.state === 'queued')
  let editing = $state(false)
</script>

{#if editing}
  <Rewrite
    text={wordsOf(prompt)}
    submit="Save"
    save={(text) => api.edit(id, prompt.seq, { text })}
    close={() => (editing = false)}
    {rescue}
  />
{:else}
  <Bubble
    text={prompt.text}
    pending
    caption={dotted(nameOf(prompt.author), isQueued ? 'Queued' : 'Offered to the running turn')}
  >
    <Failure of={removing} />
    {#snippet actions()}
      {#if isQueued && !prompt.place}
        <button class="button quiet slight" onclick={() => (editing = true)}>Edit</button>
      {/if}
      {#if isQueued}
        <button
          class="button quiet slight"
          onclick={() => removing.run(() => api.withdraw(id, prompt.seq))}
        >
          Remove
        </button>
      {/if}
    {/snippet}
  </Bubble>
{/if}
