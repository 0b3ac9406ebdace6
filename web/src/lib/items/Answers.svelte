<!-- @component The ways to answer an open card. -->
<script lang="ts">
  import type { Answer, Card, Choice } from '../gateway.ts'

  interface Props {
    card: Card
    busy: boolean
    answer: (given: Answer) => void
  }

  const { card, busy, answer }: Props = $props()
  const deny = $derived(card.choices.find(({ effect }) => effect === 'deny'))
  const listed = $derived(card.kind === 'choice')
  let explaining = $state(false)
  let reason = $state('')
  let words = $state('')

  function choose(event: MouseEvent, { id, effect }: Choice): void {
    // The second half of a double click could land on the next card, which nobody has read.
    if (event.detail > 1) return
    answer({ choice: id, text: effect === 'deny' ? reason : undefined })
  }

  function submit(event: SubmitEvent, given: Answer): void {
    event.preventDefault()
    answer(given)
  }
</script>

<fieldset class="stack" disabled={busy}>
  <div class={['choices', { listed }]}>
    {#each card.choices as choice, position (choice.id)}
      <button
        class={['button', { primary: position === 0 && !listed && choice !== deny }]}
        onclick={(event) => choose(event, choice)}
      >
        {choice.label}
        {#if choice.description}<small>{choice.description}</small>{/if}
      </button>
    {/each}
    {#if deny && !explaining}
      <button class="button quiet" onclick={() => (explaining = true)}>Give a reason…</button>
    {/if}
  </div>
  {#if deny && explaining}
    <form onsubmit={(event) => submit(event, { choice: deny.id, text: reason })}>
      <input
        aria-label="Reason for denying"
        placeholder="Why not?"
        bind:value={reason}
        {@attach (input) => input.focus()}
      />
      <button class="button">Deny with reason</button>
    </form>
  {/if}
  {#if card.typed}
    <form onsubmit={(event) => submit(event, { text: words })}>
      <input aria-label="Your answer" placeholder="Type an answer…" bind:value={words} />
      <button class="button" disabled={!words.trim()}>Answer</button>
    </form>
  {/if}
</fieldset>

<style>
  .choices,
  form {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
  }

  .choices button {
    flex-direction: column;
    gap: 0;
    min-width: 5.5rem;
  }

  .choices .quiet {
    padding-inline: 0.5rem;
    font-size: 0.875rem;
    font-weight: 400;
  }

  .listed button {
    align-items: start;
    width: 100%;
    padding: 0.45rem 0.75rem;
    text-align: left;
  }

  small {
    font-weight: 400;
    opacity: 0.8;
  }

  input {
    flex: 1 8rem;
  }
</style>
