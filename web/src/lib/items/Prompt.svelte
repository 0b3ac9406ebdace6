<!-- @component What a person sent: a prompt or a command. -->
<script lang="ts">
  import { dotted } from '../format.ts'
  import type { ItemOf, PromptState } from '../gateway.ts'
  import Picks from './Picks.svelte'

  const STATES: Record<PromptState, string> = {
    queued: 'Queued',
    steering: 'Offered to the running turn',
    started: '',
    joined: 'Joined the running turn',
    withdrawn: 'Withdrawn: it did not run',
  }

  const { prompt, undone = false }: { prompt: ItemOf<'prompt' | 'command'>; undone?: boolean } =
    $props()
  const state = $derived(prompt.type === 'prompt' ? prompt.state : 'started')
  const { id, name } = $derived(prompt.author)
  const caption = $derived(
    dotted(!id.startsWith('browser:') && name, STATES[state], undone && 'Undone'),
  )
  // A piece of a longer message starts no turn of its own.
  const beganTurn = $derived(
    prompt.type === 'prompt' && state === 'started' && prompt.joins === undefined,
  )
  const picks = $derived([
    { label: 'Rewind to here', command: `/rewind ${prompt.turn}` },
    { label: 'Fork', command: `/fork ${prompt.turn}` },
  ])
</script>

<div>
  <p class="verbatim bubble {state} {prompt.type}" dir="auto">{prompt.text}</p>
  {#if caption}<p class="note">{caption}</p>{/if}
  {#if beganTurn && !undone}<Picks {picks} small />{/if}
</div>

<style>
  div {
    display: grid;
    justify-items: end;
    gap: 0.15rem;
    margin: 0.25rem 0 0.25rem 12%;
  }

  .bubble {
    padding: 0.5rem 0.9rem;
    border: 1px solid transparent;
    border-radius: 1rem 1rem 0.3rem;
    background: var(--accent-soft);
  }

  .command {
    font: 0.875rem/1.5 var(--mono);
  }

  .queued,
  .steering,
  .withdrawn {
    border: 1px dashed var(--muted);
    background: none;
    color: var(--muted);
  }
</style>
