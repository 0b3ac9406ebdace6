<!-- @component What a person sent, once it waits no longer: a prompt or a command. -->
<script lang="ts">
  import { Action } from '../action.svelte.ts'
  import { getFeed, getSender } from '../chat/context.ts'
  import { dotted, nameOf } from '../format.ts'
  import { wordsOf, type ItemOf, type PromptState } from '../gateway.ts'
  import Failure from '../ui/Failure.svelte'
  import Bubble from './Bubble.svelte'
  import Copy from '../ui/Copy.svelte'
  import Rewrite from './Rewrite.svelte'

  const STATES: Partial<Record<PromptState, string>> = {
    joined: 'Joined the running turn',
    withdrawn: 'Withdrawn: it did not run',
  }

  const { prompt, undone }: { prompt: ItemOf<'prompt' | 'command'>; undone: boolean } = $props()
  const [feed, send] = [getFeed(), getSender()]
  const going = new Action()
  const fate = $derived(prompt.type === 'prompt' ? prompt.state : undefined)
  // A piece of a longer message starts no turn of its own.
  const beganTurn = $derived(prompt.type === 'prompt' && fate === 'started' && !prompt.joins)
  let editing = $state(false)

  /** The second half of a double click would go back twice. */
  function go(command: string, { detail }: MouseEvent): void {
    if (detail <= 1) void going.run(() => send(`/${command} ${prompt.turn}`))
  }
</script>

{#snippet actions()}
  <Copy text={() => prompt.text} />
  {#if beganTurn && !undone}
    <fieldset disabled={feed.transcript?.turn !== undefined}>
      <button class="button quiet slight" onclick={() => (editing = true)}>Edit</button>
      <button class="button quiet slight" onclick={(event) => go('rewind', event)}>
        Rewind to here
      </button>
      <button class="button quiet slight" onclick={(event) => go('fork', event)}>Fork</button>
    </fieldset>
  {/if}
{/snippet}

{#if editing}
  <Rewrite
    text={wordsOf(prompt)}
    submit="Send again"
    hint="This takes back its turn and all later ones, with what they did to the files."
    save={(words) => send(`/retry ${prompt.turn}: ${words}`)}
    close={() => (editing = false)}
  />
{:else}
  <Bubble
    text={prompt.text}
    command={!fate}
    pending={fate === 'withdrawn'}
    caption={dotted(nameOf(prompt.author), fate && STATES[fate], undone && 'Undone')}
    actions={fate && actions}
  >
    <Failure of={going} />
  </Bubble>
{/if}

<style>
  fieldset {
    display: flex;
  }
</style>
